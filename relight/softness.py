"""The first guess at softer or sharper shadows, and the filters that the transformer blends."""

from dataclasses import dataclass

import torch
from torch import Tensor

from relight.filters import blurred, dilated, grey, guided_blurred, surface_blurred
from relight.geometry import Geometry

SPREAD_DEGREES = 25.0  # how much a softness of 1 adds to the key light's angular radius
SOFTNESS_FILTERS = 7
SOFTNESS_CUES = SOFTNESS_FILTERS + 2
FLOOR = 0.01  # keeps noise in the blacks from counting as contrast


@dataclass(frozen=True, eq=False)
class SoftnessHint:
    gain: Tensor
    cues: Tensor  # each filter's log gain, then the amount and its sign


def _snapped(light: Tensor, *spacings: int) -> Tensor:
    """Ramps pushed toward the nearer of their two ends."""
    smooth = blurred(light, 1)
    high, low = dilated(smooth, *spacings), -dilated(-smooth, *spacings)
    place = (smooth - low) / (high - low + 1e-6)
    return (torch.lerp(low, high, (10 * place - 5).sigmoid()) / smooth).log()


def _untextured(light: Tensor) -> Tensor:
    """Without thin lines or faint grain, which must stay as they are."""
    opened, closed = dilated(-dilated(-light, 1), 1), -dilated(-dilated(light, 1), 1)
    level = (opened * closed).log() / 2
    for spacing in (1, 2):
        level = guided_blurred(level, level / 0.3, spacing)
    return level.exp()


def softness_hint(geometry: Geometry, softness: Tensor) -> SoftnessHint:
    """`softness` has one value per photo."""
    amount = softness[:, None, None, None]
    relief = geometry.camera_z * geometry.depth.log()
    plain, colour = (
        _untextured(grey(geometry.photo) + FLOOR),
        (blurred(geometry.photo, 1) + FLOOR).log(),
    )
    # Across a shadow's edge, hue and slope hardly change, and brightness only so far.
    guides = (colour - grey(colour)) / 0.35, geometry.normals / 0.6, plain.log() / 2.5
    start = light = torch.cat([plain, 0.3 * grey(geometry.shading) + FLOOR], 1)
    blurs = []
    for spacing in (1, 2, 4, 8):
        light = surface_blurred(light, relief, spacing, *guides)
        blurs.append((light / start).log())
    snaps = _snapped(start, 1, 2, 5).flip(1)
    filters = torch.cat([*(blur[:, :1] for blur in blurs), blurs[3][:, 1:], snaps], 1)
    filters = filters * (1 - geometry.sky) * amount.abs()
    log_gain = torch.where(amount > 0, 0.3 * filters[:, 4:5], 0.15 * filters[:, 5:6])
    setting = torch.cat([2 * amount, amount.sign()], 1).expand(-1, -1, *relief.shape[2:])
    return SoftnessHint(log_gain.exp(), torch.cat([2 * filters, setting], 1))
