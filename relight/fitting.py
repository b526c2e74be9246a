"""A reference's light as a few lights and an ambient colour, which can then be edited."""

from collections.abc import Callable

import numpy as np
import torch
import torch.nn.functional as F
from scipy.optimize import nnls
from torch import Tensor

from relight.edit import MAX_INTENSITY, MAX_RADIUS, Light
from relight.filters import grey
from relight.geometry import Geometry
from relight.probe import Probe
from unilight import harmonics
from unilight.color import srgb_hex

DISTANCE = 5.0
NEAREST = 0.8  # of the camera's z, so that every light shows somewhere and has a handle
FILL_SPREAD = 0.5
FAINTEST = 0.04  # of the picture's light
REFITS = 3
SAME_PLACE = 0.9  # a cosine


def candidates(probe: Probe, camera_z: float) -> list[Light]:
    """One for each key, and a fill where most of the soft light comes from."""
    fill = harmonics.main_direction(harmonics.projected(probe.rest))[0]
    sources = [*zip(probe.direction[0], probe.spread[0].tolist(), strict=True), (fill, FILL_SPREAD)]
    lights = []
    for index, (direction, spread) in enumerate(sources):
        if all(direction @ other < SAME_PLACE for other, _ in sources[:index]):
            distance = min(DISTANCE, NEAREST * camera_z / max(float(direction[2]), 1e-3))
            x, y, z = (round(distance * axis, 2) for axis in direction.tolist())
            radius = round(min(max(distance * spread, 0.05), MAX_RADIUS), 2)
            lights.append(Light(position=(x, y, z), radius=radius))
    return lights


def _least_squares(pictures: list[Tensor], target: Tensor, weights: Tensor) -> np.ndarray:
    """Pictures x RGB, none negative."""
    columns, wanted = (
        F.avg_pool2d(each * weights, 4).flatten(2).double().numpy()
        for each in (torch.cat(pictures), target)
    )
    return np.stack([nnls(columns[:, rgb].T, wanted[0, rgb])[0] for rgb in range(3)], 1)


def _amounts(pictures: list[Tensor], target: Tensor, weights: Tensor) -> np.ndarray:
    """Refitted with less weight on what no sum can match, such as a shadow that lies elsewhere."""
    amounts = _least_squares(pictures, target, weights)
    for _ in range(REFITS):
        total = (torch.cat(pictures) * target.new_tensor(amounts)[..., None, None]).sum(0, True)
        miss = (total - target).abs().mean(1, True)
        amounts = _least_squares(pictures, target, weights / (miss + miss.mean() / 2 + 1e-9).sqrt())
    return amounts


def fitted(
    geometry: Geometry, target: Tensor, lights: list[Light], picture_of: Callable[[Light], Tensor]
) -> tuple[np.ndarray, list[Light]]:
    """The RGB gain on the photo and the lights, coloured, whose sum is most like `target`."""
    weights = (1.05 - geometry.sky) / (grey(target) + 0.5 * target.mean() + 1e-9).sqrt()
    pictures = [geometry.photo, *map(picture_of, lights)]
    first = _amounts(pictures, target, weights).mean(1)
    kept = [
        index
        for index, picture in enumerate(pictures)
        if not index or first[index] * picture.mean() > FAINTEST * target.mean()
    ]
    ambient, *powers = _amounts([pictures[index] for index in kept], target, weights)
    return ambient, [
        lights[index - 1].model_copy(update={"intensity": intensity, "color": color})
        for index, (intensity, color) in zip(kept[1:], map(split, powers), strict=True)
    ]


def split(power: np.ndarray) -> tuple[float, str]:
    """RGB as a strength and a colour."""
    red, green, blue = ((power + 1e-9) / (power.max() + 1e-9)).tolist()
    return round(min(float(power.max()), MAX_INTENSITY), 3), srgb_hex((red, green, blue))
