"""Rendered views, drawn as batches of one shape."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from bench.views import LIGHTS, MAX_FIXTURES, View, stored_intensity, view_files
from relight.space import camera_distance, frame_extent

Batch = dict[str, Tensor]
PLANES = ("ambient", "albedo", "normals", "depth", "roughness", "sky", "subject", "second", "even")
STACKS = {  # each becomes B x N x C x H x W, padded with black
    "lights": [f"light{index}" for index in range(LIGHTS)],
    "spreads": ["wide", "wider"],
    "fixtures": [f"fixture{index}" for index in range(MAX_FIXTURES)],
    "masks": [f"mask{index}" for index in range(MAX_FIXTURES)],
}


def _read(device: torch.device, path: Path) -> Batch:
    view = View.read(path)
    layers = {name: torch.from_numpy(layer).permute(2, 0, 1) for name, layer in view.layers.items()}
    planes = {name: layers[name].contiguous() for name in PLANES if name in layers}
    for stack, names in STACKS.items():
        if names[0] in layers:
            planes[stack] = torch.stack([layers[name] for name in names if name in layers])
    camera_z = camera_distance(view.facts["fov_degrees"])
    *up, eye_height_m = view.facts["world_from_camera"][2]
    numbers: dict[str, Any] = {
        "camera_z": [[[camera_z]]],
        "up": np.reshape(up, (3, 1, 1)),
        "origin_height": [[[camera_z * (eye_height_m / view.facts["subject_depth_m"] - up[2])]]],
        "extent": np.reshape(frame_extent(*planes["depth"].shape[1:]), (2, 1, 1)),
        "is_person": [[[view.facts["kind"] == "people"]]],
    }
    if view.facts["lights"]:
        numbers["position"] = [light["position"] for light in view.facts["lights"]]
        numbers["radius"] = [light["radius"] for light in view.facts["lights"]]
        numbers["intensity"] = [stored_intensity(position) for position in numbers["position"]]
    if "spreads" in planes:
        numbers["spread_degrees"] = view.facts["spread_degrees"]
    planes |= {name: torch.tensor(np.array(values, np.float32)) for name, values in numbers.items()}
    return {name: values.to(device) for name, values in planes.items()}


def _outline(path: Path) -> tuple[tuple[int, ...], set[str], str]:
    """A view's last pixel, the names of its layers and its kind of scene, without reading it."""
    header = OpenEXR.File(str(path), header_only=True).header()
    names = {channel.name.partition(".")[0] for channel in header["channels"]}
    return tuple(header["dataWindow"][1]), names, json.loads(header["facts"])["kind"]


def _joined(parts: list[Tensor]) -> Tensor:
    is_even = len({part.shape for part in parts}) == 1
    return torch.stack(parts) if is_even else pad_sequence(parts, True)  # which copies one by one


def _shuffled(files: list[Path]) -> Iterator[Path]:
    """Every file once before any comes twice, for ever."""
    while True:
        yield from (files[index] for index in torch.randperm(len(files)).tolist())


class Views:
    """The views of one or more sets, grouped by shape. Each is read when first drawn."""

    def __init__(
        self,
        device: torch.device,
        *folders: Path,
        needs_fixture: bool = False,
        repeats: int = 1,
        first: int | None = None,
        kinds: tuple[str, ...] = ("people",),
    ) -> None:
        """Views of `kinds` are drawn `repeats` times as often. `first` cuts each set short."""
        groups: dict[object, list[Path]] = defaultdict(list)
        for file in chain(*(view_files(each)[:first] for each in folders)):
            size, names, kind = _outline(file)
            if "fixture0" in names or not needs_fixture:
                group = groups[size, "light0" in names, "wide" in names, "fixture0" in names]
                group += [file] * (repeats if kind in kinds else 1)
        if not groups:
            raise ValueError(f"{folders[0]} holds no views to train on: run the render stage first")
        # A GPU would wait for the files. On a CPU they cost little beside the backbone.
        kept = 0 if device.type == "cpu" else None
        self.groups, self._read = list(groups.values()), lru_cache(kept)(partial(_read, device))
        self._queues = [_shuffled(files) for files in self.groups]

    def batch(self, files: Iterable[Path]) -> Batch:
        views = [self._read(file) for file in files]
        batch = {
            name: _joined([view[name] for view in views]).float().nan_to_num() for name in views[0]
        }
        return batch | {name: batch[name].clamp(min=0) for name in STACKS if name in batch}

    def files(self, size: int) -> list[Path]:
        group = int(torch.tensor([float(len(files)) for files in self.groups]).multinomial(1))
        return list(islice(self._queues[group], size))

    def draw(self, size: int) -> Batch:
        return self.batch(self.files(size))

    def in_order(self, size: int) -> Iterator[Batch]:
        for files in self.groups:
            for start in range(0, len(files), size):
                yield self.batch(files[start : start + size])


def validate_on(
    views: Views, score: Callable[[Batch], tuple[dict[str, Tensor], list[Tensor]]]
) -> tuple[dict[str, float], Tensor]:
    """Mean scores over views, and a sheet with a row of pictures for each batch's first view."""
    totals: dict[str, float] = defaultdict(float)
    rows, count = [], sum(map(len, views.groups))
    for batch in views.in_order(16):
        scores, pictures = score(batch)
        for name, value in scores.items():
            totals[name] += value.mean().item() * len(batch["depth"]) / count
        rows.append(torch.cat([picture[0].expand(3, -1, -1) for picture in pictures], 2))
    width = max(row.shape[2] for row in rows)
    return dict(totals), torch.cat(
        [torch.nn.functional.pad(row, (0, width - row.shape[2])) for row in rows], 1
    )
