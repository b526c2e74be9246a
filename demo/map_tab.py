"""Make a 360° HDR map from any modality."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gradio as gr
import torch

from demo.finder import Finder
from demo.query import NO_FILE, Query, embedded, preview_of, still, warned
from unilight.drawing import mirror_picture, sphere_picture
from unilight.envmap import ENDINGS
from unilight.harmonics import projected
from unilight.modalities import Modality

BALL_SIDE = 256


def map_tab(finder: Finder, tab: gr.Tab) -> None:
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            query = Query("Make it from", "source")
            seed = gr.Slider(0, 99, 0, step=1, label="Seed", elem_id="map-seed")
            with gr.Row():
                downloads = {
                    ending: gr.DownloadButton(
                        f"Download {ending[1:].upper()}", variant="primary", interactive=False
                    )
                    for ending in ENDINGS
                }
            note = gr.Textbox(
                show_label=False, container=False, interactive=False, elem_id="map-note"
            )
        with gr.Column(scale=4, min_width=300):
            panorama = still(label="Map", height=400, format="jpeg", elem_id="map")
            with gr.Row():
                mirror, matte = (
                    still(label=name, show_label=True, height=BALL_SIDE, min_width=140)
                    for name in ("Mirror", "Matte")
                )

    def make(kind: Modality, text: str, file: str | None, seed: int) -> Iterator[dict[Any, Any]]:
        nothing: dict[Any, Any] = {panorama: None, mirror: None, matte: None}
        nothing |= {query.preview: gr.Image(visible=False)}
        nothing |= {each: gr.DownloadButton(interactive=False) for each in downloads.values()}
        if kind != "text" and not file:
            yield nothing | {note: NO_FILE}
            return
        try:
            light = embedded(finder.model, kind, text, file)
            envmap = finder.model.generate_envmap(light, seed=int(seed))
        except (OSError, ValueError) as error:
            yield nothing | {note: warned(error, file, "Cannot make a map")}
            return
        planes = torch.from_numpy(envmap.linear).permute(2, 0, 1)[None]
        with tempfile.TemporaryDirectory() as folder:  # Gradio copies the files during the yield
            files: dict[Any, Any] = {}
            for ending, button in downloads.items():
                envmap.save(saved := Path(folder, f"light-{int(seed)}{ending}"))
                files[button] = gr.DownloadButton(value=str(saved), interactive=True)
            yield files | {
                query.preview: preview_of(kind, file),
                panorama: envmap.to_pil(),
                mirror: mirror_picture(planes, BALL_SIDE),
                matte: sphere_picture(projected(planes)[0], BALL_SIDE),
                note: "A light probe: its sources are sharp, and its scenery is a blur.",
            }

    outputs = [query.preview, panorama, mirror, matte, note, *downloads.values()]
    query.listen(finder, [tab.select, seed.change], [seed], fn=make, outputs=outputs)
