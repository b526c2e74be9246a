"""Search by light, from any modality to any other."""

from typing import Any

import gradio as gr
import torch

from demo.finder import Finder, bearing, shown
from demo.limits import IDLE_SECONDS
from demo.query import KINDS, NO_FILE, Query, embedded, preview_of, still, warned
from demo.shelf import Shelf, reference_to
from unilight import Match
from unilight.drawing import map_picture, sphere_picture
from unilight.modalities import Modality

RESULTS = 12
TO_EDITOR = "(detail) => { document.dispatchEvent(new CustomEvent('reference', { detail })); }"


def _name(match: Match) -> str:
    return match.path.name.encode(errors="replace").decode()


def _caption(match: Match) -> str:
    turn = "" if match.rotation_degrees is None else f" · {match.rotation_degrees:+d}°"
    return f"{match.score:.2f}{turn} · {_name(match)}"


def search_tab(finder: Finder, shelf: Shelf, tabs: gr.Tabs, tab: gr.Tab) -> None:
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            query = Query("Search by", "query")
            with gr.Row():
                ball = still(label="On a sphere", scale=1, min_width=110)
                sky = still(label="Harmonics", scale=2, min_width=200)
            summary = gr.Textbox(
                show_label=False, container=False, interactive=False, elem_id="bearing"
            )
            borrow = gr.Button(
                "Light my photo like this", variant="primary", interactive=False, elem_id="borrow"
            )
            choice = gr.Textbox(
                show_label=False, container=False, interactive=False, elem_id="choice"
            )
        with gr.Column(scale=4, min_width=300):
            with gr.Row():
                held = finder.collections
                wanted = gr.Radio(KINDS, value="image", label="Find", scale=2, elem_id="wanted")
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
    results, chosen, shelved = (
        gr.State([], time_to_live=IDLE_SECONDS),
        gr.State(None, time_to_live=IDLE_SECONDS),
        gr.JSON(visible="hidden"),
    )

    def choose(match: Match | None) -> dict[Any, Any]:
        note = f"This is {_name(match)}. Click another result to change it." if match else ""
        return {chosen: match, choice: note, borrow: gr.Button(interactive=match is not None)}

    def search(
        kind: Modality, text: str, file: str | None, wanted: Modality, collection: str
    ) -> dict[Any, Any]:
        nothing = choose(None) | {query.preview: gr.Image(visible=False), ball: None, sky: None}
        nothing |= {pictures: [], texts: [], results: []}
        if kind != "text" and not file:
            return nothing | {summary: NO_FILE}
        try:
            light = embedded(finder.model, kind, text, file)
            matches = finder.index(collection).search(light, wanted, RESULTS)
        except (OSError, ValueError) as error:
            return nothing | {summary: warned(error, file, "Cannot search")}
        found = [(match, content) for match in matches if (content := shown(match))]
        if not found:
            gr.Info("This collection holds none of those. Choose another kind under Find.")
        sh, is_text = torch.from_numpy(light.sh), wanted == "text"
        return choose(found[0][0] if found else None) | {
            query.preview: preview_of(kind, file),
            ball: sphere_picture(sh),
            sky: map_picture(sh),
            summary: bearing(light),
            results: found,
            pictures: gr.Gallery(
                [] if is_text else [(each, _caption(match)) for match, each in found],
                visible=not is_text,
                selected_index=None,
            ),
            texts: gr.Dataframe(
                [[f"{match.score:.2f}", each] for match, each in found if is_text], visible=is_text
            ),
        }

    def choose_picture(found: list[tuple[Match, Any]], event: gr.SelectData) -> dict[Any, Any]:
        return choose(found[event.index][0] if event.index < len(found) else None)

    def choose_text(found: list[tuple[Match, Any]], event: gr.SelectData) -> dict[Any, Any]:
        """By its words, since a visitor may have sorted the table."""
        return choose(next((match for match, text in found if text == event.row_value[1]), None))

    def shelve(match: Match) -> tuple[dict[str, Any], gr.Tabs]:
        try:
            reference = shelf.put(reference_to(match.path), _name(match))
        except OSError, ValueError:
            raise gr.Error("That file has gone or broken since it was indexed.") from None
        return reference | {"rotation": match.rotation_degrees or 0}, gr.Tabs(selected="relight")

    choosing = [chosen, choice, borrow]
    query.listen(
        finder,
        [tab.select, wanted.input, collection.input],
        [wanted, collection],
        fn=search,
        outputs=[query.preview, ball, sky, summary, pictures, texts, results, *choosing],
    )
    pictures.select(choose_picture, results, choosing, show_progress="hidden")
    texts.select(choose_text, results, choosing, show_progress="hidden")
    borrow.click(shelve, chosen, [shelved, tabs]).success(None, shelved, js=TO_EDITOR)
