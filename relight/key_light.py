"""The light that a photo was taken in, as even light plus one key."""

from typing import NamedTuple

import torch
from torch import Tensor

from relight.filters import grey
from relight.geometry import Geometry, dot, unit

RIDGE = 0.003  # a flat scene tells nothing of direction, so its key fades to none


class KeyLight(NamedTuple):
    direction: Tensor  # B x 3 x 1 x 1
    share: Tensor  # of the light on a surface that faces the key
    shading: Tensor  # what this light would give on the estimated normals


def key_light(geometry: Geometry) -> KeyLight:
    """A least-squares fit of the present shading, in which dark pixels count for little."""
    weights = (1 - geometry.sky) * grey(geometry.photo).clamp(max=0.5)
    basis = torch.cat([geometry.normals, torch.ones_like(weights)], 1)
    weights, terms, light = (
        part[..., ::4, ::4].flatten(2) for part in (weights, basis, grey(geometry.shading))
    )
    weighted = terms * weights / (weights.sum(2, keepdim=True) + 1e-9)
    ridge = torch.diag(light.new_tensor([RIDGE, RIDGE, RIDGE, 1e-6]))
    moments = weighted @ light.mT
    fit = torch.linalg.solve(weighted @ terms.mT + ridge, moments)[..., None]
    strength, mean = dot(fit[:, :3], fit[:, :3]).sqrt(), moments[:, 3:, None] + 1e-3
    share = strength / (strength + fit[:, 3:].clamp(min=0) + 1e-6)
    return KeyLight(unit(fit[:, :3]), share, torch.maximum(dot(basis, fit), 0.15 * mean))
