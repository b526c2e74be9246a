"""A lamp's own light, from the transformer's answer for switching it.

That answer is an average over lamps that look alike. What averaging loses is put back here: a
glowing mouth, and an unlit room without holes or colour casts.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from relight.filters import blurred, dilated, grey
from relight.geometry import Geometry
from relight.hints import Layer
from relight.lamps import bulbs_of

MOUTH_LEVEL = 4.0  # twice the photo's white, so that a warm lamp still clips
GLARE = 0.1
EVEN_LIGHT_KEPT = 0.7
DARKEST = 0.35  # of the light left on the dimmer parts of the frame


@dataclass(frozen=True, eq=False)
class LitLamp:
    share: Tensor  # of the photo's light
    whitened: Tensor  # the gain that gives the lamp's light without its colour
    zone: Tensor  # the lamp and its edge


def with_mouth(layer: Layer, geometry: Geometry, mask: Tensor, power: Tensor | float) -> Layer:
    """Brightened where the lamp shows less than its opening would, with glare around that."""
    mouths = [
        bulb.mouth.glow(mask) if bulb.mouth else mask / 3 for bulb in bulbs_of(geometry, mask)
    ]
    wanted = MOUTH_LEVEL * mask * torch.stack(mouths).amax(0) * power
    missing = (wanted - layer.on(geometry.photo)).clamp(min=0)
    glare = blurred(missing, 1, 2) + blurred(missing, 1, 2, 4, 8)
    return Layer(layer.gain, layer.glow + missing + GLARE * glare)


def _recoloured(gain: Tensor, photo: Tensor, mask: Tensor) -> Tensor:
    """What the lamp washed out takes the colour of its surroundings. Elsewhere tint is halved."""
    level = grey(gain)
    dimmed = (level.quantile(0.7) / level).log().clamp(0, 1)
    pale = (photo.amin(1, keepdim=True) / (photo.amax(1, keepdim=True) + 1e-4) / 0.5).clamp(max=1)
    weight = dimmed * torch.maximum(pale, blurred(dilated(mask, 1, 2), 1, 2))
    spared = (photo * level * (1 - dimmed)).mean((2, 3), keepdim=True) + 1e-6
    colour, own = spared / grey(spared), (photo + 1e-3) / grey(photo + 1e-3)
    return level * torch.lerp((gain / level).sqrt(), colour / own, 0.8 * weight)


def _least_gain(gain: Tensor, geometry: Geometry) -> Tensor:
    """Other light reaches everywhere, so a lamp that goes off leaves no hole."""
    shading = grey(geometry.shading)
    return (DARKEST * (grey(gain) * shading).quantile(0.4) / shading).clamp(max=1)


def _other_lamps(photo: Tensor, mask: Tensor) -> Tensor:
    """Clipped spots, larger than glints and far above their surroundings, away from the mask."""
    light = blurred(grey(photo), 1)
    spots = (light > 1) & (light > 4 * blurred(grey(photo), 1, 2, 4, 8))
    spots &= dilated(mask, 1, 2, 4, 8) < 0.1
    return (6 * blurred(spots.float(), 1, 2, 4)).tanh().maximum(dilated(spots.float(), 1))


def lit_lamp(off: Layer, geometry: Geometry, mask: Tensor) -> LitLamp:
    """A lamp's own light is what goes when it is switched off."""
    # No photo tells how much of an even light over the whole frame is this lamp's. The network
    # gives the average of its training scenes, but other light had better be left alone.
    rest = off.gain / grey(off.gain).quantile(0.9).clamp(0.05, 1) ** EVEN_LIGHT_KEPT
    rest = _recoloured(torch.maximum(rest, _least_gain(rest, geometry)), geometry.photo, mask)
    share = (1 - rest).clamp(min=0) * (1 - _other_lamps(geometry.photo, mask))
    shading = geometry.shading
    zone = blurred(dilated(mask, 1, 2), 1)
    return LitLamp(share, (share * shading).amax(1, keepdim=True) / shading, zone)
