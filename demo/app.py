"""The page, and how it is served."""

from typing import Any

import gradio as gr
from starlette.middleware import Middleware

from demo.finder import Finder
from demo.limits import IDLE_SECONDS, MAX_UPLOAD_MB, BodyLimits
from demo.map_tab import map_tab
from demo.relight_tab import relight_tab
from demo.report_tab import report_tab
from demo.search_tab import search_tab
from demo.shelf import Shelf
from relight import Relighter

WAITING = 32  # searches and maps
# Gradio's margins take a quarter of a phone's width, and its overflow rules would unpin the photo.
PHONE_CSS = """@media (max-width: 820px) {
  .gradio-container, .gradio-container :has(.editor) { overflow: visible !important; }
  .gradio-container :has(.tabs, .editor) { padding-inline: 2px !important; }
}"""


def launch(relighter: Relighter, finder: Finder | None = None, **options: Any) -> gr.Blocks:
    """Serve the demo, on loopback unless `options`, which go to Gradio's `launch`, differ."""
    finder, shelf = finder or Finder(relighter.references.model), Shelf(relighter.references)
    with (
        gr.Blocks(
            title="Relight",
            analytics_enabled=False,
            fill_width=True,
            delete_cache=(600, IDLE_SECONDS),
        ) as page,
        gr.Tabs() as tabs,
    ):
        with gr.Tab("Relight", id="relight"):
            relight_tab(relighter, shelf)
        with gr.Tab("Search by light", id="search") as tab:
            search_tab(finder, shelf, tabs, tab)
        with gr.Tab("Make an HDR map", id="map") as tab:
            map_tab(finder, tab)
        with gr.Tab("Benchmark", id="report") as tab:
            report_tab(tab)
    theme = gr.themes.Base(
        primary_hue="amber",
        neutral_hue="zinc",
        font=["system-ui", "sans-serif"],
        font_mono=["monospace"],
    )
    page.queue(max_size=WAITING, api_open=False).launch(
        theme=theme,
        head=f"<style>{PHONE_CSS}</style>",  # Gradio would confine `css` to the inside
        max_file_size=f"{MAX_UPLOAD_MB}mb",
        footer_links=[],
        ssr_mode=False,
        mcp_server=False,
        run_history=False,
        enable_monitoring=False,
        app_kwargs={"middleware": [Middleware(BodyLimits)]},
        **{"server_name": "127.0.0.1", "share": False} | options,
    )
    return page
