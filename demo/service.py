"""What the editor asks of the server. Each call takes and returns plain JSON."""

from collections.abc import Callable
from functools import cache, partial, wraps
from typing import Any

from pydantic import TypeAdapter

from demo import limits
from demo.controls import Controls, Handle, Lamp, MaskUrl, Place
from demo.gallery import EXAMPLES
from demo.pictures import jpeg_url
from demo.presets import PRESETS
from demo.shelf import Shelf, reference_to
from demo.transfers import Downloads, name_of, uploaded
from demo.vault import Expired, Vault
from relight import Edit, Fixture, Reference, Relighter, Scene, Sweep, film
from relight.edit import SWITCHED_ON_COLOR
from relight.mask import Mask
from relight.segmenter import Segmenter
from unilight.color import srgb_hex
from unilight.errors import explain
from unilight.formats import WRITABLE

Json = dict[str, Any]
PREVIEW_SIDE = 1024
OUTLINED_PHOTOS = 8  # SAM's features take 17 MB for each
SCENE_OVERHEAD_BYTES = 200_000_000  # full caches of layers, and the preview


def _served(call: Callable[[Json], Json], workers: limits.Workers) -> Callable[[Json], Json]:
    @wraps(call)
    def served(request: Json) -> Json:
        try:
            return workers.run(partial(call, request))
        except (OSError, ValueError) as error:
            return {"error": explain(error), "expired": isinstance(error, Expired)}

    return served


def _file_name(ending: str) -> str:
    """A visitor's text is never a part of a path."""
    if f".{ending}" not in (*film.ENDINGS, *WRITABLE):
        raise ValueError("There is no such format.")
    return f"relit.{ending}"


class Service:
    def __init__(self, relighter: Relighter, shelf: Shelf) -> None:
        self._relighter, self._shelf, self._downloads = relighter, shelf, Downloads()
        self._example = cache(lambda name: relighter.open(EXAMPLES[name].photo))
        self._scenes = Vault[Scene](
            "photo",
            limits.PHOTO_BYTES,
            limits.IDLE_SECONDS,
            lambda scene: SCENE_OVERHEAD_BYTES + scene.photo_bytes,
        )
        self._segmenter = cache(lambda: Segmenter(relighter.decoder.device))
        self._outliners = Vault[Any]("photo", OUTLINED_PHOTOS, limits.IDLE_SECONDS, lambda _: 1)

    def calls(self) -> list[Callable[[Json], Json]]:
        """Slow work has a line of its own, so that it never holds up another visitor's drag."""
        quick, slow, slowest = limits.Workers(2, 18), limits.Workers(1, 10), limits.Workers(1, 7)
        lines: dict[limits.Workers, list[Callable[[Json], Json]]] = {
            quick: [self.add_light, self.preview, self.make_editable, self.save_edit],
            slow: [
                self.open_example,
                self.open_upload,
                self.pick_lamp,
                self.read_mask,
                self.open_reference,
                self.load_edit,
            ],
            slowest: [self.export, self.sweep],
        }
        return [_served(call, workers) for workers, calls in lines.items() for call in calls]

    def _scene(self, request: Json) -> Scene:
        token = request["token"]
        return self._example(token) if token in EXAMPLES else self._scenes[token]

    def _edit(self, request: Json) -> tuple[Scene, Edit]:
        scene, controls = self._scene(request), Controls.model_validate(request["controls"])
        return scene, controls.edit(scene, self._shelf)

    def _opened(self, token: str) -> Json:
        scene = self._scene({"token": token})
        return {
            "token": token,
            "original": jpeg_url(scene.render(Edit(), max_side=PREVIEW_SIDE).to_pil()),
            "width": scene.width,
            "height": scene.height,
            "nearest_z": 0.9 * min(scene.camera_z, 5),
            "has_sky": bool((scene.geometry.sky > 0.5).any()),
            "spots": scene.lit_spots(),
            "lamps": [],
            "presets": {
                name: Controls.of(edit, scene).model_dump(include={"ambient", "lights"})
                for name, edit in PRESETS.items()
            },
        }

    def open_example(self, request: Json) -> Json:
        name = request["name"]
        if name not in EXAMPLES:
            raise ValueError("There is no such example.")
        lamps = [self._lamp({"token": name}, Mask.read(path)) for path in EXAMPLES[name].masks]
        return self._opened(name) | {"preset": EXAMPLES[name].preset, "lamps": lamps, "spots": []}

    def open_upload(self, request: Json) -> Json:
        scene = uploaded(request["path"], self._relighter.open)
        for vault in (self._scenes, self._outliners):
            vault.drop(request.get("replaces") or "")
        return self._opened(self._scenes.put(scene))

    def add_light(self, request: Json) -> Json:
        scene, place = self._scene(request), Place.model_validate(request)
        handle = Handle.of(scene.light_at(place.u, place.v), scene, in_front=True)
        return handle.model_dump() | {"color": "5500K", "exact": None}

    def _lamp(self, request: Json, mask: Mask) -> Json:
        return Lamp.of(Fixture(mask=mask), self._scene(request)).model_dump()

    def pick_lamp(self, request: Json) -> Json:
        scene, token, place = self._scene(request), request["token"], Place.model_validate(request)
        try:
            mask_at = self._outliners[token]
        except Expired:
            try:
                self._outliners.put(mask_at := self._segmenter().open(scene), token)
            except OSError as error:
                raise ValueError(f"Paint the lamp, or upload its mask: {error}") from None
        return self._lamp(request, Mask.read(mask_at(place.u, place.v)))

    def read_mask(self, request: Json) -> Json:
        if "path" in request:
            return self._lamp(request, uploaded(request["path"], Mask.read))
        return self._lamp(request, Mask.read(TypeAdapter(MaskUrl).validate_python(request["mask"])))

    def open_reference(self, request: Json) -> Json:
        if "path" not in request:
            return self._shelf.put(Reference(text=request["text"]), "")
        return uploaded(
            request["path"], lambda path: self._shelf.put(reference_to(path), name_of(path))
        )

    def make_editable(self, request: Json) -> Json:
        """The lights are only the new ones."""
        scene, edit = self._edit(request)
        fitted = scene.editable(edit.model_copy(update={"lights": (), "fixtures": ()}))
        return Controls.of(fitted, scene).model_dump(exclude={"lamps", "sampling"})

    def preview(self, request: Json) -> Json:
        scene, edit = self._edit(request)
        return {
            "image": jpeg_url(scene.render(edit, max_side=PREVIEW_SIDE).to_pil()),
            "swatches": [srgb_hex(light.color) for light in edit.lights],
            "lamp_swatches": [srgb_hex(lamp.color or SWITCHED_ON_COLOR) for lamp in edit.fixtures],
            "tint": srgb_hex(edit.ambient_color),
        }

    def save_edit(self, request: Json) -> Json:
        return self._downloads.offer("edit.json", self._edit(request)[1].save)

    def load_edit(self, request: Json) -> Json:
        edit = uploaded(request["path"], partial(Edit.load, trusted=False))
        controls = Controls.of(edit, self._scene(request)).model_dump()
        if not edit.reference:
            return controls
        settings = edit.reference.model_dump(include={"strength", "rotation", "sky"})
        return controls | {"reference": self._shelf.put_saved(edit.reference) | settings}

    def export(self, request: Json) -> Json:
        scene, edit = self._edit(request)
        if request["format"] != "layers":
            return self._downloads.offer(_file_name(request["format"]), scene.render(edit).save)
        if scene.width * scene.height > limits.MAX_LAYERED_PIXELS:
            raise ValueError(
                f"The demo saves layers of up to {limits.MAX_LAYERED_PIXELS // 10**6} megapixels. "
                "Save the edit, and use relight apply --layers."
            )
        return self._downloads.offer("layers.exr", partial(scene.save_layers, edit))

    def sweep(self, request: Json) -> Json:
        """With the default sampling, since more steps would be paid for in every frame."""
        scene, edit = self._edit(request)
        way = Sweep(light=request["light"], frames=limits.FRAMES, max_side=limits.FRAME_SIDE)
        write = partial(scene.save_sweep, edit.sampled(steps=1, guidance=1), sweep=way)
        return self._downloads.offer(_file_name(request["format"]), write)
