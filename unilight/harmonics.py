"""Real orthonormal spherical harmonics to degree 3, ordered by degree and then by order."""

from math import pi, sqrt

import torch
import torch.nn.functional as F
from torch import Tensor

from unilight.sphere import directions, solid_angles

COUNT = 16
EVEN = sqrt(4 * pi)  # the first coefficient of a map that is 1 everywhere
_MATTE = (1.0, *3 * [2 / 3], *5 * [1 / 4], *7 * [0.0])  # a white Lambertian surface's response


def basis(toward: Tensor) -> Tensor:
    """16 x ... values for 3 x ... unit vectors."""
    x, y, z = toward
    terms = [
        (1, torch.ones_like(x)),
        (3, y),
        (3, z),
        (3, x),
        (15, x * y),
        (15, y * z),
        (5 / 4, 3 * z * z - 1),
        (15, x * z),
        (15 / 4, x * x - y * y),
        (35 / 8, y * (3 * x * x - y * y)),
        (105, x * y * z),
        (21 / 8, y * (5 * z * z - 1)),
        (7 / 4, z * (5 * z * z - 3)),
        (21 / 8, x * (5 * z * z - 1)),
        (105 / 4, z * (x * x - y * y)),
        (35 / 8, x * (x * x - 3 * y * y)),
    ]
    return torch.stack([sqrt(scale) / EVEN * term for scale, term in terms])


def projected(maps: Tensor) -> Tensor:
    """B x 16 x 3 coefficients of B x 3 x H x 2H maps."""
    height = maps.shape[2]
    weights = (basis(directions(height)) * solid_angles(height)).to(maps)
    return torch.einsum("khw,bchw->bkc", weights, maps)


def levelled(sh: Tensor) -> Tensor:
    """At a mean radiance of 1."""
    return EVEN * sh / sh[:, :1].mean(2, keepdim=True)


def main_direction(sh: Tensor) -> Tensor:
    """The unit first moment of the mean RGB, toward the light."""
    return F.normalize(sh.mean(-1)[..., [3, 1, 2]], dim=-1)


def radiance(sh: Tensor, toward: Tensor) -> Tensor:
    """B x 3 x H x W in 3 x H x W directions."""
    return torch.einsum("bkc,khw->bchw", sh, basis(toward).to(sh)).clamp(min=0)


def shading(sh: Tensor, normals: Tensor) -> Tensor:
    """The value of a white matte surface with those normals."""
    return radiance(sh * sh.new_tensor(_MATTE)[:, None], normals)
