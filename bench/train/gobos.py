"""Shadows of things outside the frame, laid over a light's picture.

A render has few shadow edges, and each costs a picture. These cost nothing, and come at any width.
"""

import torch
from torch import Tensor

from bench.train.batches import Batch
from relight.geometry import canonical_points, dot, unit

WAVES = 4
DISTANCE = (0.1, 0.45)  # the range from a caster to its shadow, in canonical units


def gobo_light(views: Batch, toward_light: Tensor, degrees: Tensor) -> Tensor:
    """The share that arrives, as B x K x 1 x H x W, for B x K angular radii of the light."""
    points = canonical_points(views["depth"].clamp(max=4), views["camera_z"], views["extent"])
    count, axis = len(points), unit(toward_light)[..., None, None]

    def draw(*shape: int) -> Tensor:
        return torch.rand(count, *shape, 1, 1, device=points.device)

    # Waves across the light's rays. One alone has straight edges, and several make blobs.
    across = torch.randn(count, 3, 2 * WAVES, device=points.device)
    across = unit(across - axis[..., 0] * dot(across, axis[..., 0]))
    frequency = (1.5 + 6 * draw(1)) * (0.5 + draw(2 * WAVES))
    phase = torch.einsum("bck,bchw->bkhw", across, points) * frequency + 7 * draw(2 * WAVES)
    size = draw(2, WAVES) ** (8 * draw(1, 1))
    size = size / size.norm(dim=2, keepdim=True).clamp(min=1e-6)
    height = (phase.sin().unflatten(1, (2, WAVES)) * size).sum(2).amax(1, keepdim=True)
    inside = (height - 0.4 - 0.5 * draw(1)) / (0.7 * frequency.mean(1, keepdim=True))

    low, high = DISTANCE
    penumbra = (low + (high - low) * draw(1)) * degrees.deg2rad().tan()[..., None, None] + 0.008
    shadow = (inside / penumbra).clamp(-1, 1).mul(torch.pi / 2).sin() / 2 + 0.5
    return (1 - shadow * (views["depth"] < 4))[:, :, None]
