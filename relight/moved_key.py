"""A far light close to the photo's own key, which is best made by moving that key.

The photo is scaled by the quotient of two shadings of the same normals. Their errors cancel, and
the photo's fine relief stays.
"""

from dataclasses import replace

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.filters import blurred, grey, ramp
from relight.geometry import Geometry, dot, unit
from relight.hints import Layer

DIRECTIONS, GOLDEN_ANGLE = 300, 2.39996
FILL = 0.1  # even light, as a share of the key's
# Where the quotient begins to count, and does in full: by the key's misfit as a share of even
# light's, by the cosine between the light and the key, and by the light's distance.
MISFIT, COSINE, DISTANCE = (1.15, 0.9), (0.7, 0.92), (2.0, 8.0)
SHADOWS = (0.09, 0.04)  # the same by the mean log depth of cast shadows, which would not move
MOST = 0.8


def _directions(device: torch.device) -> Tensor:
    """Spread evenly over the camera's side of the sphere, and last none at all."""
    turn = torch.arange(DIRECTIONS, device=device) + 0.5
    z, angle = 1 - 0.95 * turn / DIRECTIONS, GOLDEN_ANGLE * turn
    across = (1 - z.square()).sqrt()
    return F.pad(torch.stack([across * angle.cos(), across * angle.sin(), z], 1), (0, 0, 0, 1))


def with_key(geometry: Geometry) -> Geometry:
    """The direction that best explains one photo's local shading, chiefly the subject's.

    Broad changes are left out, since falloff and cast shadows make them.
    """
    counted = (1 - geometry.sky) * (1 + 4 * geometry.subject.clamp(0, 1))
    weights = counted * grey(geometry.photo).clamp(0, 0.3).sqrt()
    normals, shading, weights = (
        F.avg_pool2d(part, 4) for part in (geometry.normals, grey(geometry.shading), weights)
    )
    directions = _directions(normals.device)
    facing = torch.einsum("kc,bchw->bkhw", directions, normals).clamp(min=0)
    error = ((facing + FILL) / (shading + 0.004)).log()
    error -= blurred(error * weights, 1, 2) / blurred(weights + 1e-6, 1, 2)
    misfit = (error.abs() * weights).sum((0, 2, 3)) + 1e-9
    best = misfit[:-1].argmin()
    shadows = geometry.evening.log().clamp(min=0).mean()
    key = directions[best] * ramp(misfit[best] / misfit[-1], *MISFIT) * ramp(shadows, *SHADOWS)
    return replace(geometry, key=key.view(1, 3, 1, 1))


def toward_moved_key(layer: Layer, geometry: Geometry, light: Tensor) -> Layer:
    """`layer` is that of one light at `light`, 1 x 3 x 1 x 1, and keeps its mean colour."""
    key, distance = unit(geometry.key), light.norm()
    nearness = ramp(dot(unit(light), key), *COSINE) * ramp(distance, *DISTANCE)
    if not (share := float(MOST * geometry.key.norm() * nearness)):
        return layer
    new, old = light - geometry.points, distance * key - geometry.points
    lit, was_lit = (dot(geometry.normals, each).clamp(min=0) + FILL for each in (unit(new), key))
    falloff = (dot(old, old) / (dot(new, new) + 1e-6)).clamp(max=20)
    gain = (1 - geometry.sky) * lit / was_lit * falloff
    wanted, given = (
        x.mean((2, 3), True) for x in (layer.on(geometry.photo), gain * geometry.photo)
    )
    return Layer(layer.gain.lerp(gain * wanted / (given + 1e-12), share), layer.glow * (1 - share))
