"""The controls that give a light in any modality, which the search and the map tabs share."""

import html
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gradio as gr

from demo.finder import Finder, thumbnail
from unilight import Embedding, UniLight
from unilight.modalities import Modality

KINDS = [("Text", "text"), ("Photo", "image"), ("Map", "envmap"), ("Irradiance", "irradiance")]
PROMPTS = (
    "warm sunset from the left",
    "soft window light camera-right",
    "cold overcast",
    "pink neon from the right at night",
    "backlit, shadows fall toward the camera",
    "hard top light",
)
NO_FILE = "Drop a file, or try an example."


def still(**options: Any) -> gr.Image:
    usual: dict[str, Any] = {"show_label": False, "buttons": [], "format": "png", "height": 140}
    return gr.Image(interactive=False, **usual | options)


def embedded(model: UniLight, kind: Modality, text: str, file: str | None) -> Embedding:
    query: dict[str, Any] = {kind: text if kind == "text" else file}
    return model.embed(**query)


def warned(error: Exception, file: str | None, title: str) -> str:
    """The message, which names the file as its visitor knows it."""
    message = str(error).replace(file, Path(file).name) if file else str(error)
    gr.Warning(html.escape(message), title=title)
    return message


def preview_of(kind: Modality, file: str | None) -> gr.Image:
    seen = thumbnail(kind, Path(file)) if file and kind != "text" else None
    return gr.Image(seen, visible=seen is not None)


class Query:
    def __init__(self, label: str, name: str) -> None:
        self.kind = gr.Radio(KINDS, value="text", label=label, elem_id=f"{name}-kind")
        self.text = gr.Textbox(PROMPTS[0], label="Describe a light", submit_btn=True, elem_id=name)
        self.file = gr.File(
            label="A photo, camera raw, EXR or HDR file",
            visible=False,
            height=130,
            elem_id=f"{name}-file",
        )
        self.preview = still(label="Query", visible=False)
        self._example = gr.Button("Try an example", size="md", elem_id=f"{name}-example")

    def listen(
        self, finder: Finder, triggers: Sequence[Any], inputs: Sequence[Any], **event: Any
    ) -> None:
        """Run the event on every change, with the kind, text and file before its `inputs`."""

        def choose(kind: Modality) -> tuple[gr.Textbox, gr.File]:
            return gr.Textbox(visible=kind == "text"), gr.File(None, visible=kind != "text")

        def pick(kind: Modality, text: str) -> tuple[str, str | None]:
            if kind == "text":
                return random.choice([each for each in PROMPTS if each != text]), None
            return text, str(random.choice(finder.examples(kind)))

        kind, text, file = self.kind, self.text, self.file
        event |= {
            "inputs": [kind, text, file, *inputs],
            "trigger_mode": "always_last",
            "show_progress": "minimal",
        }
        gr.on([text.submit, file.upload, file.clear, *triggers], **event)
        kind.input(choose, kind, [text, file], trigger_mode="always_last").then(**event)
        self._example.click(pick, [kind, text], [text, file]).then(**event)
