"""The stored form of a rendered view: one EXR file, with its facts as JSON in the header.

Pictures are linear and in half floats: `ambient` and `second` under two maps, each scaled to a
mean of 0.25; `light0` to `light2` under one white light each, scaled to an intensity of its squared
distance from the origin (at least 1); `albedo`; and `shading`, the diffuse light of `ambient`.
`normals` are in canonical axes, `depth` is in multiples of the subject's depth, and `roughness`,
`sky` and `subject` lie between 0 and 1. The `plain` and `lamps` sets, but for `lamps_test`, have no
added lights and no second map.

The `soft` sets add `even`, under a constant sky of 1, and `wide` and `wider`, which are `light0` at
larger sizes. The `lamps` sets add `fixture0`, `mask0` and so on for each lamp in view.
`skin_test` shows each of its people in every skin tone. The `panoramas` sets hold only
`radiance`, a level environment map with a mean of 0.25. `trajectories` has a picture for each
stop of a moving light, and `objects` is laid out as `bench/render/objects.py` says.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR

LIGHTS = 3
MAX_FIXTURES = 6
# Each set of views, and the split that its assets come from.
VIEW_SETS = {"train": "train", "validation": "validation", "test": "test", "plain": "train"} | {
    kind + ending: split
    for kind in ("soft", "lamps")
    for ending, split in (("", "train"), ("_validation", "validation"), ("_test", "test"))
}
VIEW_SETS |= {"skin_test": "test", "panoramas": "train"}
VIEW_SETS |= {
    "panoramas_validation": "validation",
    "panoramas_test": "test",
    "trajectories": "test",
    "objects": "test",
}


def stored_intensity(position: tuple[float, float, float]) -> float:
    """Keeps a far light's picture clear of the smallest half floats."""
    return max(1.0, float(np.square(position).sum()))


@dataclass(frozen=True, eq=False)
class View:
    layers: dict[str, np.ndarray]  # each height x width x channels
    facts: dict[str, Any]

    def write(self, path: Path) -> None:
        channels = {
            f"{name}.{index}": np.ascontiguousarray(plane.clip(-6e4, 6e4), np.float16)
            for name, layer in self.layers.items()
            for index, plane in enumerate(np.moveaxis(layer, -1, 0))
        }
        header = {"compression": OpenEXR.ZIP_COMPRESSION, "facts": json.dumps(self.facts)}
        OpenEXR.File(header, channels).write(str(path))

    @classmethod
    def read(cls, path: Path) -> View:
        file = OpenEXR.File(str(path), separate_channels=True)
        planes: dict[str, list[np.ndarray]] = {}
        for name, channel in sorted(file.channels().items()):
            planes.setdefault(name.partition(".")[0], []).append(channel.pixels)
        layers = {name: np.stack(stack, -1) for name, stack in planes.items()}
        return cls(layers, json.loads(file.header()["facts"]))


def view_files(folder: Path) -> list[Path]:
    """The views of every finished shard of a set."""
    return sorted(folder.glob("scene_*/*.exr"))
