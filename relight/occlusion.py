"""How much of a soft light each pixel sees. The march is made once for a photo."""

from dataclasses import replace

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.filters import surface_blurred
from relight.geometry import Geometry
from relight.layers import resized
from relight.shadows import DISTANT, blocked
from unilight.sphere import directions, solid_angles

COUNT = 20
STRIDE = 4


def _spread_directions() -> Tensor:
    """COUNT x 3, on a Fibonacci spiral."""
    index = torch.arange(COUNT)
    y, angle = 1 - (2 * index + 1) / COUNT, index * torch.pi * (3 - 5**0.5)
    across = (1 - y * y).sqrt()
    return torch.stack([across * angle.sin(), y, across * angle.cos()], 1)


def openness(geometry: Geometry) -> Tensor:
    """B x COUNT x H/4 x W/4: 1 where nothing stands in each direction."""
    depth = geometry.depth[..., STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]
    toward = DISTANT * _spread_directions().to(depth).repeat(len(depth), 1)[..., None, None]
    parts = {"depth": depth, "camera_z": geometry.camera_z, "extent": geometry.extent}
    each = replace(geometry, **{name: x.repeat_interleave(COUNT, 0) for name, x in parts.items()})
    open_to = 1 - blocked(each, toward).view(len(depth), COUNT, *depth.shape[2:])
    return surface_blurred(open_to, geometry.camera_z * depth.log(), 1)


def soft_visibility(geometry: Geometry, open_to: Tensor, rest: Tensor) -> Tensor:
    """The share that arrives of the light that a map would give each surface."""
    toward, height = _spread_directions().to(rest), rest.shape[2]
    nearest = (8 * toward @ directions(height).to(rest).flatten(1)).softmax(0)
    power = (rest.mean(1) * solid_angles(height).to(rest)).flatten(1) @ nearest.T
    facing = torch.einsum("kc,bchw->bkhw", toward, F.avg_pool2d(geometry.normals, STRIDE))
    weights = power[..., None, None] * facing.clamp(min=0) + 1e-9
    seen = (weights * open_to).sum(1, keepdim=True) / weights.sum(1, keepdim=True)
    relief = geometry.camera_z * geometry.depth.log()
    return surface_blurred(surface_blurred(resized(seen, relief), relief, 3), relief, 1)
