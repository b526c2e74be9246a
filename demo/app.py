"""The page, and how it is served."""

from typing import Any

import gradio as gr

from demo.relight_tab import MAX_UPLOAD_MB, relight_tab
from demo.service import IDLE_SECONDS
from relight import Relighter


def launch(relighter: Relighter, **options: Any) -> gr.Blocks:
    """Serve the demo. `options` go to Gradio's `launch`."""
    with gr.Blocks(
        title="Relight", analytics_enabled=False, fill_width=True, delete_cache=(600, IDLE_SECONDS)
    ) as page:
        relight_tab(relighter)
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
