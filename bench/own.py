"""Turn the pairs in `data/own` into views to train on. docs/training.md gives their layout."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import OpenEXR
import torch
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from torch import Tensor

from bench.metrics import level
from bench.pairs import picture_named, pictures_named, read_mask, read_pair
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.views import LIGHTS, View, stored_intensity
from relight import Light, Relighter
from relight.geometry import Geometry
from relight.hints import light_hint
from relight.passes import coverage_of
from relight.relighter import FOV_RANGE, GUIDE_SIDE
from relight.space import DEFAULT_FOV_DEGREES
from unilight.commands import reporting
from unilight.images import read_photo
from unilight.modalities import sized

FOLDER = Path("data/own")
DARKER = 0.9  # than this share of `off`, a pixel of `on` cannot be from the same exposure
# A level camera at eye height, for the made-up shadows that training lays on a floor.
POSE = {"subject_depth_m": 3, "world_from_camera": [[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 1.5]]}


class Notes(BaseModel):
    """What `scene.json` may hold."""

    model_config = ConfigDict(extra="forbid")
    fov_degrees: float = Field(default=DEFAULT_FOV_DEGREES, ge=FOV_RANGE[0], le=FOV_RANGE[1])
    light: Light | None = None


def _notes(file: Path) -> Notes:
    try:
        return Notes.model_validate_json(file.read_text("utf-8-sig")) if file.exists() else Notes()
    except ValidationError as error:
        raise ValueError(f"{file}: {error}") from None


def _measured(file: Path) -> np.ndarray | None:
    """Signed and unbounded, which a photo is not."""
    if not file.exists():
        return None
    channels = OpenEXR.File(str(file), separate_channels=True).channels()
    names = [name for name in "RGBXYZ" if name in channels] or list(channels)
    return np.dstack([channels[name].pixels for name in names[:3]]).astype(np.float32)


def _at_unit_strength(added: Tensor, geometry: Geometry, light: Light) -> Tensor:
    """A real light's power and colour are unknown, so it is scaled to match its hint."""
    position, radius = torch.tensor([light.position]), torch.tensor([light.radius])
    hint = light_hint(geometry, position, radius).layer.on(geometry.photo)
    gain = hint.mean((2, 3), keepdim=True) / (added.mean((2, 3), keepdim=True) + 1e-9)
    return added * gain * stored_intensity(light.position)


def views_of(relighter: Relighter, folder: Path) -> Iterator[tuple[str, View]]:
    """A view for each set that a pair suits. Shape that it does not give is estimated."""
    notes, has_mask = _notes(folder / "scene.json"), bool(pictures_named(folder, "mask"))
    depth, normals = (_measured(folder / f"{name}.exr") for name in ("depth", "normals"))
    has_albedo = bool(pictures_named(folder, "albedo"))
    is_measured = depth is not None and normals is not None and has_albedo
    if not (has_mask or notes.light or is_measured):
        raise ValueError(f"{folder} needs a mask, a light in scene.json, or its true shape")
    on, off = (each.linear() for each in read_pair(folder, GUIDE_SIDE))
    on, off = on * level(off), off * level(off)
    height, width = off.shape[2:]
    geometry = relighter.open(
        off[0].permute(1, 2, 0).numpy(),
        fov=notes.fov_degrees,
        depth=None if depth is None else depth[..., 0],
        normals=normals,
    ).geometry
    size = geometry.photo.shape[2], geometry.photo.shape[3]
    on, off = sized(on, size), sized(off, size)
    if (on < DARKER * off).float().mean() > 0.25:
        raise ValueError(f"in {folder}, much of on is darker than off: they need one exposure")
    if has_albedo:
        albedo = sized(read_photo(picture_named(folder, "albedo")).linear(), size).clamp(1e-3, 1)
        geometry = replace(geometry, photo=albedo, shading=torch.ones_like(albedo))
    names = ("albedo", "normals", "depth", "roughness", "sky", "subject")
    shape = {name: getattr(geometry, name) for name in names} | {"ambient": off}
    added, facts = (on - off).clamp(min=0), POSE | {"fov_degrees": notes.fov_degrees, "kind": "own"}

    def view(lights: list[dict[str, object]], **layers: Tensor) -> View:
        arrays = {name: each[0].permute(1, 2, 0).numpy() for name, each in (shape | layers).items()}
        return View(arrays, facts | {"lights": lights})

    if is_measured:
        yield "shapes", view([])
        yield "shapes", view([], ambient=on * level(on))
    if has_mask:
        mask = read_mask(folder, height, width)
        yield "lamps", view([], fixture0=added, mask0=coverage_of(geometry, mask))
    if notes.light:
        picture = _at_unit_strength(added, geometry, notes.light)
        pictures = {f"light{index}": picture for index in range(LIGHTS)}
        given = notes.light.model_dump(include={"position", "radius"})
        yield "lights", view(LIGHTS * [given], second=off, **pictures)


def convert(source: Path, target: Path) -> None:
    folders = sorted(each for each in source.glob("[!._]*") if each.is_dir())
    files = [file for folder in folders for file in sorted(folder.glob("*.*")) if file.is_file()]
    resume_or_clear(target, fingerprint([str(file) for file in files], Path(__file__), *files))
    if not folders:
        return
    relighter = Relighter.load()
    for folder in folders:
        for number, (name, view) in enumerate(views_of(relighter, folder)):
            (place := target / name / f"scene_{folder.name}").mkdir(parents=True, exist_ok=True)
            view.write(place / f"{number}.exr")


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    with reporting():
        convert(FOLDER, stage.data / "views/own")


if __name__ == "__main__":
    main()
