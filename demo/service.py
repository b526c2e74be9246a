"""What the editor asks of the server. Each call takes and returns plain JSON."""

import secrets
import tempfile
import threading
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar

from cachetools import TTLCache
from gradio.utils import get_upload_folder
from pydantic import TypeAdapter

from demo.controls import Controls, Handle, Lamp, MaskUrl
from demo.gallery import EXAMPLES
from demo.pictures import data_url, jpeg_url
from demo.presets import PRESETS
from demo.shelf import IDLE_SECONDS, Shelf, reference_to
from relight import Edit, Fixture, Picture, Reference, Relighter, Scene
from relight.edit import SWITCHED_ON_COLOR, explain
from relight.mask import Mask
from relight.segmenter import SAM, Segmenter
from unilight.color import srgb_hex

Json = dict[str, Any]
Read = TypeVar("Read")
PREVIEW_SIDE = 1024
KEPT_BYTES = 2_000_000_000
OUTLINED_PHOTOS = 8  # SAM's features take 17 MB for each
SCENE_OVERHEAD_BYTES = 150_000_000  # a full cache of layers, and the preview


def _reporting(call: Callable[[Json], Json]) -> Callable[[Json], Json]:
    @wraps(call)
    def reported(request: Json) -> Json:
        try:
            return call(request)
        except ValueError as error:
            return {"error": explain(error)}

    return reported


def _uploaded(request: Json, read: Callable[[Path], Read]) -> Read:
    """An uploaded file, whose errors name it as its visitor knows it."""
    path = Path(request["path"]).resolve()
    if not path.is_relative_to(Path(get_upload_folder()).resolve()) or not path.is_file():
        raise ValueError("That is not an uploaded file.")
    try:
        return read(path)
    except ValueError as error:
        raise ValueError(str(error).replace(str(path), path.name)) from None


class Service:
    """Holds each open photo under a token that only its visitor knows."""

    def __init__(self, relighter: Relighter, shelf: Shelf) -> None:
        self._relighter, self._shelf, self._lock = relighter, shelf, threading.Lock()
        self._example = cache(lambda name: relighter.open(EXAMPLES[name].photo))
        self._scenes: TTLCache[str, Scene] = TTLCache(
            KEPT_BYTES,
            IDLE_SECONDS,
            getsizeof=lambda scene: SCENE_OVERHEAD_BYTES + 6 * scene.width * scene.height,
        )
        self._segmenter = cache(lambda: Segmenter(relighter.decoder.device))
        self._outlining = threading.Lock()
        self._outliners: TTLCache[str, Any] = TTLCache(OUTLINED_PHOTOS, IDLE_SECONDS)

    def calls(self) -> list[Callable[[Json], Json]]:
        return [
            _reporting(call)
            for call in (
                self.open_example,
                self.open_upload,
                self.add_light,
                self.pick_lamp,
                self.read_mask,
                self.open_reference,
                self.make_editable,
                self.preview,
                self.export,
            )
        ]

    def _scene(self, request: Json) -> Scene:
        token = request["token"]
        if token in EXAMPLES:
            return self._example(token)
        with self._lock:
            scene = self._scenes.get(token)
            if scene is None:
                raise ValueError("This photo has expired. Open it again to go on.")
            self._scenes[token] = scene  # restarts its clock
        return scene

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
        lamps = [self._lamp({"token": name}, Mask.read(path)) for path in EXAMPLES[name].masks]
        return self._opened(name) | {"preset": EXAMPLES[name].preset, "lamps": lamps, "spots": []}

    def open_upload(self, request: Json) -> Json:
        scene, token = _uploaded(request, self._relighter.open), secrets.token_urlsafe()
        with self._lock:
            self._scenes.pop(request.get("replaces") or "", None)
            self._scenes[token] = scene
        return self._opened(token)

    def add_light(self, request: Json) -> Json:
        scene = self._scene(request)
        light = scene.light_at(float(request["u"]), float(request["v"]))
        return Handle.of(light, scene, in_front=True).model_dump() | {"color": "5500K"}

    def _lamp(self, request: Json, mask: Mask) -> Json:
        return Lamp.of(Fixture(mask=mask), self._scene(request)).model_dump()

    def pick_lamp(self, request: Json) -> Json:
        scene, token = self._scene(request), request["token"]
        with self._outlining:
            if token not in self._outliners:
                try:
                    self._outliners[token] = self._segmenter().open(scene)
                except OSError:
                    raise ValueError(
                        f"Picking needs {SAM} from huggingface.co, which did not load. "
                        "Paint the lamp, or upload its mask."
                    ) from None
            mask_at = self._outliners[token]
        return self._lamp(request, Mask.read(mask_at(float(request["u"]), float(request["v"]))))

    def read_mask(self, request: Json) -> Json:
        if "path" in request:
            return self._lamp(request, _uploaded(request, Mask.read))
        return self._lamp(request, Mask.read(TypeAdapter(MaskUrl).validate_python(request["mask"])))

    def open_reference(self, request: Json) -> Json:
        if "path" in request:
            return _uploaded(request, lambda path: self._shelf.put(reference_to(path), path.name))
        return self._shelf.put(Reference(text=request["text"]), "")

    def make_editable(self, request: Json) -> Json:
        """The lights are only the new ones."""
        scene, controls = self._scene(request), Controls.model_validate(request["controls"])
        edit = controls.model_copy(update={"lights": []}).edit(scene, self._shelf)
        return Controls.of(scene.editable(edit), scene).model_dump(exclude={"lamps", "sampling"})

    def _render(self, request: Json, max_side: int | None) -> tuple[Edit, Picture]:
        scene, controls = self._scene(request), Controls.model_validate(request["controls"])
        edit = controls.edit(scene, self._shelf)
        return edit, scene.render(edit, max_side=max_side, **controls.sampling.model_dump())

    def preview(self, request: Json) -> Json:
        edit, picture = self._render(request, PREVIEW_SIDE)
        return {
            "image": jpeg_url(picture.to_pil()),
            "swatches": [srgb_hex(light.color) for light in edit.lights],
            "lamp_swatches": [srgb_hex(lamp.color or SWITCHED_ON_COLOR) for lamp in edit.fixtures],
            "tint": srgb_hex(edit.ambient_color),
        }

    def export(self, request: Json) -> Json:
        kind = "png" if request["format"] == "png" else "jpeg"
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / f"relit.{kind}"
            self._render(request, None)[1].save(file)
            return {"image": data_url(file.read_bytes(), kind)}
