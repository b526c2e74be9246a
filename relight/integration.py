"""Depth made to agree with the normals, which the decoder reads better than it reads distance."""

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.geometry import Geometry, dot
from relight.layers import resized

REACH = 0.8  # in canonical units: over about this distance the normals lead, and beyond it depth
EDGE = 5.0  # a slope this far from the normals' is a step between separate surfaces
LEVELS = ((4, 80), (2, 30), (1, 16))  # each stride in pixels, and its iterations


def _gathered(across: Tensor, down: Tensor) -> Tensor:
    """The transpose of taking differences."""
    return -F.pad(across, (1, 1)).diff(dim=3) - F.pad(down, (0, 0, 1, 1)).diff(dim=2)


def _solved(weights: list[Tensor], wanted: Tensor, start: Tensor, iterations: int) -> Tensor:
    """A screened Poisson equation, by conjugate gradients with a diagonal preconditioner."""
    across, down = weights

    def applied(x: Tensor) -> Tensor:
        return x + _gathered(across * x.diff(dim=3), down * x.diff(dim=2))

    def product(a: Tensor, b: Tensor) -> Tensor:
        return (a * b).sum((2, 3), keepdim=True) + 1e-20

    diagonal = 1 + sum(
        F.pad(links, padding)
        for links, padding in zip(
            (across, across, down, down),
            ((1, 0), (0, 1), (0, 0, 1, 0), (0, 0, 0, 1)),
            strict=True,
        )
    )
    x, residual = start, wanted - applied(start)
    direction = residual / diagonal
    size = product(residual, direction)
    for _ in range(iterations):
        moved = applied(direction)
        step = size / product(direction, moved)
        x, residual = x.addcmul(step, direction), residual.addcmul(-step, moved)
        scaled, last = residual / diagonal, size
        size = product(residual, scaled)
        direction = scaled.addcmul(size / last, direction)
    return x


def integrated_depth(geometry: Geometry) -> Tensor:
    """Solved from coarse to fine, and cut at depth edges."""
    normals, view = geometry.normals, geometry.toward_camera
    facing = dot(normals, view)
    slopes = torch.cat([normals[:, :1], -normals[:, 1:2]], 1) * view[:, 2:] / facing.clamp(min=0.2)
    trust = (4 * facing - 0.4).clamp(0, 1) * (1 - geometry.sky)
    relief = geometry.camera_z * geometry.depth.log()
    change = torch.zeros_like(relief)
    for stride, iterations in LEVELS:
        sparse = [
            part[..., stride // 2 :: stride, stride // 2 :: stride] for part in (relief, trust)
        ]
        weights, pulls = [], []
        for channel, axis, pair in ((0, 3, (1, 2)), (1, 2, (2, 1))):
            spacing = 2 * stride * geometry.extent[:, channel, None] / relief.shape[axis]
            slope = F.avg_pool2d(F.avg_pool2d(slopes[:, channel, None], stride), pair, 1)
            misfit = slope - sparse[0].diff(dim=axis) / spacing
            trusted = -F.max_pool2d(-sparse[1], pair, 1)
            cut = (1 + stride * (misfit / EDGE).square()).square()
            weights.append((REACH / spacing).square() * trusted.square() / cut)
            pulls.append(weights[-1] * misfit * spacing)
        change = _solved(weights, _gathered(*pulls), resized(change, sparse[0]), iterations)
    return geometry.depth * (change / geometry.camera_z).exp()
