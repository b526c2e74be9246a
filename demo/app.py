"""The page, and how it is served."""

from typing import Any

import gradio as gr

from demo.finder import Finder
from demo.relight_tab import MAX_UPLOAD_MB, relight_tab
from demo.search_tab import search_tab
from demo.service import IDLE_SECONDS
from relight import Relighter
from unilight import UniLight


def launch(relighter: Relighter, finder: Finder | None = None, **options: Any) -> gr.Blocks:
    """Serve the demo. `options` go to Gradio's `launch`."""
    finder = finder or Finder(UniLight.load(device=relighter.decoder.device.type))
    with gr.Blocks(
        title="Relight", analytics_enabled=False, fill_width=True, delete_cache=(600, IDLE_SECONDS)
    ) as page:
        with gr.Tab("Relight"):
            relight_tab(relighter)
        with gr.Tab("Search by light") as tab:
            search_tab(finder, tab)
    theme = gr.themes.Base(
        primary_hue="amber",
        neutral_hue="zinc",
        font=["system-ui", "sans-serif"],
        font_mono=["monospace"],
    )
    page.launch(
        theme=theme, max_file_size=f"{MAX_UPLOAD_MB}mb", footer_links=[], ssr_mode=False, **options
    )
    return page
