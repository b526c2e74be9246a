"""Search by light, from any modality to any other."""

import html
import random
from pathlib import Path
from typing import Any

import gradio as gr
import torch

from demo.finder import Finder, bearing, shown, thumbnail
from unilight import Match
from unilight.drawing import map_picture, sphere_picture
from unilight.modalities import Modality

RESULTS = 12
QUERIES = [("Text", "text"), ("Photo", "image"), ("Map", "envmap"), ("Irradiance", "irradiance")]
PROMPTS = (
    "warm sunset from the left",
    "soft window light camera-right",
    "cold overcast",
    "pink neon from the right at night",
    "backlit, shadows fall toward the camera",
    "hard top light",
)


def _caption(match: Match) -> str:
    turn = "" if match.rotation_degrees is None else f" · {match.rotation_degrees:+d}°"
    return f"{match.score:.2f}{turn} · {match.path.name.encode(errors='replace').decode()}"


def search_tab(finder: Finder, tab: gr.Tab) -> None:
    still: dict[str, Any] = {
        "interactive": False,
        "show_label": False,
        "buttons": [],
        "format": "png",
        "height": 140,
    }
    with gr.Row():
        with gr.Column(scale=1, min_width=430):
            kind = gr.Radio(QUERIES, value="text", label="Search by", elem_id="query-kind")
            text = gr.Textbox(
                PROMPTS[0], label="Describe a light", submit_btn=True, elem_id="query"
            )
            file = gr.File(
                label="JPEG, PNG, WebP, EXR or HDR", visible=False, height=130, elem_id="query-file"
            )
            preview = gr.Image(label="Query", visible=False, **still)
            example = gr.Button("Try an example", size="md")
            with gr.Row():
                ball = gr.Image(label="On a sphere", scale=1, min_width=110, **still)
                sky = gr.Image(label="Harmonics", scale=2, min_width=200, **still)
            summary = gr.Textbox(
                show_label=False, container=False, interactive=False, elem_id="bearing"
            )
        with gr.Column(scale=3):
            with gr.Row():
                held = finder.collections
                wanted = gr.Radio(QUERIES, value="image", label="Find", scale=2, elem_id="wanted")
                collection = gr.Dropdown(held, value=held[0], label="In", visible=len(held) > 1)
            pictures = gr.Gallery(
                show_label=False,
                columns=4,
                height=640,
                object_fit="contain",
                format="jpeg",
                buttons=[],
                interactive=False,
                elem_id="matches",
            )
            texts = gr.Dataframe(
                headers=["Score", "Description"],
                wrap=True,
                visible=False,
                interactive=False,
                column_widths=["10%", "90%"],
                elem_id="descriptions",
            )

    def search(
        kind: Modality, text: str, file: str | None, wanted: Modality, collection: str
    ) -> dict[Any, Any]:
        nothing: dict[Any, Any] = {
            preview: gr.Image(visible=False),
            ball: None,
            sky: None,
            summary: "",
            pictures: [],
            texts: [],
        }
        if kind != "text" and not file:
            return nothing | {summary: "Drop a file, or try an example."}
        try:
            query: dict[str, Any] = {kind: text if kind == "text" else file}
            light = finder.model.embed(**query)
            matches = finder.index(collection).search(light, wanted, RESULTS)
        except (OSError, ValueError) as error:
            message = str(error).replace(file, Path(file).name) if file else str(error)
            gr.Warning(html.escape(message), title="Cannot search")
            return nothing | {summary: message}
        found = [(match, content) for match in matches if (content := shown(match))]
        if not found:
            gr.Info("This collection holds none of those. Choose another kind under Find.")
        sh, is_text = torch.from_numpy(light.sh), wanted == "text"
        seen = thumbnail(kind, Path(file)) if file and kind != "text" else None
        return {
            preview: gr.Image(seen, visible=seen is not None),
            ball: sphere_picture(sh),
            sky: map_picture(sh),
            summary: bearing(light),
            pictures: gr.Gallery(
                [] if is_text else [(each, _caption(match)) for match, each in found],
                visible=not is_text,
            ),
            texts: gr.Dataframe(
                [[f"{match.score:.2f}", each] for match, each in found if is_text], visible=is_text
            ),
        }

    def choose(kind: Modality) -> tuple[gr.Textbox, gr.File]:
        return gr.Textbox(visible=kind == "text"), gr.File(None, visible=kind != "text")

    def pick(kind: Modality, text: str) -> tuple[str, str | None]:
        if kind == "text":
            return random.choice([each for each in PROMPTS if each != text]), None
        return text, str(random.choice(finder.examples(kind)))

    searching: dict[str, Any] = {
        "fn": search,
        "inputs": [kind, text, file, wanted, collection],
        "outputs": [preview, ball, sky, summary, pictures, texts],
        "trigger_mode": "always_last",
        "show_progress": "minimal",
    }
    gr.on(
        [tab.select, text.submit, file.upload, file.clear, wanted.input, collection.input],
        **searching,
    )
    kind.input(choose, kind, [text, file], trigger_mode="always_last").then(**searching)
    example.click(pick, [kind, text], [text, file]).then(**searching)
