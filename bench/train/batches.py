"""Rendered views held in memory, and drawn as batches of one shape."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader
from tqdm import tqdm

from bench.views import LIGHTS, View, stored_intensity, view_files
from relight.space import camera_distance, frame_extent

Batch = dict[str, Tensor]
CHANNELS = {"ambient": 3, "albedo": 3, "normals": 3, "depth": 1, "roughness": 1, "sky": 1}
LIT_CHANNELS = CHANNELS | {"second": 3} | {f"light{index}": 3 for index in range(LIGHTS)}


def _read(path: Any) -> tuple[Tensor, dict[str, Any]]:
    view = View.read(path)
    has_lights = bool(view.facts["lights"])
    planes = [
        np.moveaxis(view.layers[name], -1, 0) for name in (LIT_CHANNELS if has_lights else CHANNELS)
    ]
    numbers: dict[str, Any] = {
        "camera_z": [[[camera_distance(view.facts["fov_degrees"])]]],
        "extent": np.reshape(frame_extent(*planes[0].shape[1:]), (2, 1, 1)),
        "is_person": [[[view.facts["kind"] == "people"]]],
    }
    if has_lights:
        numbers["position"] = [light["position"] for light in view.facts["lights"]]
        numbers["radius"] = [light["radius"] for light in view.facts["lights"]]
        numbers["intensity"] = [stored_intensity(position) for position in numbers["position"]]
    return torch.from_numpy(np.ascontiguousarray(np.concatenate(planes))), numbers


class Views:
    """The views of one or more sets, grouped by shape."""

    def __init__(self, device: torch.device, *folders: Path) -> None:
        files: Any = [file for folder in folders for file in view_files(folder)]
        if not files:
            raise ValueError(f"{folders[0]} holds no views to train on: run the render stage first")
        workers = min(os.cpu_count() or 1, 8)
        loader = DataLoader(files, batch_size=None, num_workers=workers, collate_fn=_read)
        groups: dict[tuple[int, ...], list[tuple[Tensor, dict[str, Any]]]] = defaultdict(list)
        for planes, numbers in tqdm(loader, folders[0].name, mininterval=2):
            groups[planes.shape].append((planes.to(device, copy=True), numbers))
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
        planes = (
            torch.stack([self.planes[group][row] for row in rows.tolist()]).float().nan_to_num()
        )
        rows = rows.to(planes.device, non_blocking=True)
        channels = LIT_CHANNELS if "position" in self.numbers[group] else CHANNELS
        batch = dict(zip(channels, planes.split(list(channels.values()), 1), strict=True))
        batch |= {name: values[rows] for name, values in self.numbers[group].items()}
        if "position" in batch:  # B x LIGHTS x 3 x H x W
            batch["lights"] = torch.stack(
                [batch.pop(f"light{index}") for index in range(LIGHTS)], 1
            ).clamp(min=0)
        return batch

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
