"""The benchmark's report, as `dvc repro` wrote it for the shipped weights."""

from pathlib import Path

import gradio as gr

REPORT = Path(__file__).with_name("reports") / "cpu.html"
CSS = """
max-width: 1000px; margin-inline: auto;
table { display: block; width: fit-content; max-width: 100%; overflow-x: auto; }
img { max-width: 100%; }
"""


def report_tab(tab: gr.Tab) -> None:
    """It is sent when the tab is opened, since its pictures would slow the first page."""
    page = gr.HTML(css_template=CSS, elem_id="report")
    tab.select(lambda: REPORT.read_text("utf-8"), outputs=page, api_visibility="private")
