"""The page, and how it is served."""

from typing import Any

import gradio as gr

from demo.finder import Finder
from demo.map_tab import map_tab
from demo.relight_tab import MAX_UPLOAD_MB, relight_tab
from demo.search_tab import search_tab
from demo.shelf import IDLE_SECONDS, Shelf
from relight import Relighter


def launch(relighter: Relighter, finder: Finder | None = None, **options: Any) -> gr.Blocks:
    """Serve the demo. `options` go to Gradio's `launch`."""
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
