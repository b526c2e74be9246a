"""The light editor. The page keeps the edit and its history, and the server keeps the photo."""

from pathlib import Path

import gradio as gr
from PIL import Image, ImageOps

from demo.gallery import EXAMPLES
from demo.limits import MAX_LAMPS, MAX_LIGHTS, MAX_STEPS, MAX_UPLOAD_MB
from demo.pictures import jpeg_url
from demo.presets import PRESETS
from demo.service import Service
from demo.shelf import Shelf
from relight import Relighter
from unilight.formats import READABLE

EDITOR = Path(__file__).with_name("editor")
SCRIPTS = ("editor.js", "studio.js", "lamps.js", "reference.js", "files.js")


def relight_tab(relighter: Relighter, shelf: Shelf) -> gr.HTML:
    thumbnails = {
        name: jpeg_url(ImageOps.fit(Image.open(example.photo), (128, 96)))
        for name, example in EXAMPLES.items()
    }
    return gr.HTML(
        html_template=(EDITOR / "editor.html").read_text("utf-8"),
        css_template=(EDITOR / "editor.css").read_text("utf-8"),
        js_on_load="".join((EDITOR / name).read_text("utf-8") for name in SCRIPTS),
        apply_default_css=False,
        # Called directly rather than through Gradio's queue, whose polling would delay each drag.
        server_functions=Service(relighter, shelf).calls(),
        examples=thumbnails,
        presets=list(PRESETS),
        max_lights=MAX_LIGHTS,
        max_lamps=MAX_LAMPS,
        max_steps=MAX_STEPS,
        pictures=",".join(["image/*", *READABLE]),
        max_upload_mb=MAX_UPLOAD_MB,
    )
