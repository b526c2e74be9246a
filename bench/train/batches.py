"""Rendered views held in memory, and drawn as batches of one shape."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader
from tqdm import tqdm

from bench.views import LIGHTS, MAX_FIXTURES, View, stored_intensity, view_files
from relight.space import camera_distance, frame_extent

Batch = dict[str, Tensor]
PLANES = ("ambient", "albedo", "normals", "depth", "roughness", "sky", "second", "even")
STACKS = {  # each becomes B x N x C x H x W, padded with black
    "lights": [f"light{index}" for index in range(LIGHTS)],
    "spreads": ["wide", "wider"],
    "fixtures": [f"fixture{index}" for index in range(MAX_FIXTURES)],
    "masks": [f"mask{index}" for index in range(MAX_FIXTURES)],
}


def _read(path: Any) -> tuple[Batch, dict[str, Any]]:
    view = View.read(path)
    has_lights = bool(view.facts["lights"])
    layers = {name: torch.from_numpy(layer).permute(2, 0, 1) for name, layer in view.layers.items()}
    planes = {name: layers[name].contiguous() for name in PLANES if name in layers}
    for stack, names in STACKS.items():
        if names[0] in layers:
            planes[stack] = torch.stack([layers[name] for name in names if name in layers])
    numbers: dict[str, Any] = {
        "camera_z": [[[camera_distance(view.facts["fov_degrees"])]]],
        "extent": np.reshape(frame_extent(*planes["depth"].shape[1:]), (2, 1, 1)),
        "is_person": [[[view.facts["kind"] == "people"]]],
    }
    if has_lights:
        numbers["position"] = [light["position"] for light in view.facts["lights"]]
        numbers["radius"] = [light["radius"] for light in view.facts["lights"]]
        numbers["intensity"] = [stored_intensity(position) for position in numbers["position"]]
    if "spreads" in planes:
        numbers["spread_degrees"] = view.facts["spread_degrees"]
    return planes, numbers


class Views:
    """The views of one or more sets, grouped by shape."""

    def __init__(self, device: torch.device, *folders: Path, needs_fixture: bool = False) -> None:
        files: Any = [file for folder in folders for file in view_files(folder)]
        if not files:
            raise ValueError(f"{folders[0]} holds no views to train on: run the render stage first")
        workers = min(os.cpu_count() or 1, 8)
        loader = DataLoader(files, batch_size=None, num_workers=workers, collate_fn=_read)
        groups: dict[object, list[tuple[Batch, dict[str, Any]]]] = defaultdict(list)
        for planes, numbers in tqdm(loader, folders[0].name, mininterval=2):
            if "fixtures" in planes or not needs_fixture:
                kept = {name: plane.to(device, copy=True) for name, plane in planes.items()}
                groups[(planes["depth"].shape, *planes)].append((kept, numbers))
        self.planes = [[planes for planes, _ in group] for group in groups.values()]
        self.numbers = [
            {
                name: torch.tensor(
                    np.array([row[name] for _, row in group], np.float32), device=device
                )
                for name in group[0][1]
            }
            for group in groups.values()
        ]

    def _batch(self, group: int, rows: Tensor) -> Batch:
        views = [self.planes[group][row] for row in rows.tolist()]
        batch = {
            name: pad_sequence([view[name] for view in views], True).float().nan_to_num()
            for name in views[0]
        }
        batch |= {name: batch[name].clamp(min=0) for name in STACKS if name in batch}
        rows = rows.to(batch["depth"].device, non_blocking=True)
        return batch | {name: values[rows] for name, values in self.numbers[group].items()}

    def draw(self, size: int) -> Batch:
        group = int(torch.tensor([float(len(planes)) for planes in self.planes]).multinomial(1))
        return self._batch(group, torch.randint(len(self.planes[group]), (size,)))

    def in_order(self, size: int) -> Iterator[Batch]:
        for group, planes in enumerate(self.planes):
            for rows in torch.arange(len(planes)).split(size):
                yield self._batch(group, rows)


def validate_on(
    views: Views, score: Callable[[Batch], tuple[dict[str, Tensor], list[Tensor]]]
) -> tuple[dict[str, float], Tensor]:
    """Mean scores over views, and a sheet with a row of pictures for each batch's first view."""
    totals: dict[str, float] = defaultdict(float)
    rows, count = [], sum(map(len, views.planes))
    for batch in views.in_order(16):
        scores, pictures = score(batch)
        for name, value in scores.items():
            totals[name] += value.mean().item() * len(batch["depth"]) / count
        rows.append(torch.cat([picture[0].expand(3, -1, -1) for picture in pictures], 2))
    width = max(row.shape[2] for row in rows)
    return dict(totals), torch.cat(
        [torch.nn.functional.pad(row, (0, width - row.shape[2])) for row in rows], 1
    )
