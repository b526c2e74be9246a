"""The analytic first guess at a visible lamp's light: what it gives now, or would give."""

from dataclasses import dataclass, replace
from functools import reduce

import torch
from torch import Tensor

from relight.filters import blurred, dilated, grey
from relight.geometry import Geometry, dot
from relight.hints import Layer, light_hint
from relight.lamps import Bulb, bulbs_of, surroundings

POOL = 0.5  # a lamp that is switched on adds at least this much light to POOL_SHARE of the frame
POOL_SHARE = 0.03
LAMP_FILTERS = 7
LAMP_CUES = LAMP_FILTERS + 11


@dataclass(frozen=True, eq=False)
class LampHint:
    """A lit lamp has only `rest`, and an unlit one only `added`."""

    rest: Tensor  # the share of the photo that is not this lamp's light
    added: Layer
    cues: Tensor


def pool_level(picture: Tensor, mask: Tensor) -> Tensor:
    """How bright each picture's pool of light is, the lamp itself left out."""
    outside = grey(picture) * (1 - dilated(mask, 1, 1))
    return outside.flatten(1).quantile(1 - POOL_SHARE, 1)[:, None, None, None] + 1e-6


def _bulb_light(geometry: Geometry, bulb: Bulb) -> tuple[Layer, Tensor]:
    """A bulb in a shade that lets most light out along its aim."""
    like = geometry.photo
    hint = light_hint(
        geometry, like.new_tensor([bulb.position]), like.new_tensor([0.7 * bulb.radius])
    )
    along_aim = -dot(hint.cues[:, 1:4], like.new_tensor(bulb.aim)[:, None, None])
    y, x = (torch.arange(side, device=like.device) + 0.5 for side in like.shape[2:])
    x, y = (
        (x - bulb.centre_pixels[0]) / bulb.radius_pixels,
        (y - bulb.centre_pixels[1])[:, None] / bulb.radius_pixels,
    )
    reach = (x.square() + y.square()).sqrt()[None, None]
    toward_mouth = (x * bulb.aim[0] - y * bulb.aim[1])[None, None]
    beam = 0.25 + 0.75 * (6 * along_aim - 1.5).sigmoid()
    # Shadow, direction, facing and distance; then where the pixel lies in the picture of the shade.
    cues = [hint.cues[:, :1], 2 * beam.log(), hint.cues[:, 1:6], along_aim]
    cues += [1.5 * toward_mouth / (reach + 0.5), (reach + 0.5).log()]
    return hint.layer.times(beam), torch.cat(cues, 1)


def _rest(geometry: Geometry, mask: Tensor, arriving: Tensor) -> Tensor:
    """The lamp gets the credit for as much shading as rises toward it."""
    shading, outside = grey(geometry.shading), (dilated(mask, 1, 1) + geometry.sky < 0.5).float()
    rank = (arriving * outside).flatten()
    near, far = outside * (arriving > rank.quantile(0.9)), outside * (arriving <= rank.median())

    def mean(picture: Tensor, region: Tensor) -> Tensor:
        return (picture * region).sum() / (region.sum() + 1e-6)

    rise = mean(shading, near) - 0.6 * mean(shading, far)
    strength = torch.maximum(rise, 0.2 * mean(shading, near)) / (mean(arriving, near) + 1e-6)
    rest = 1 - 0.8 * (blurred(strength * arriving, 1, 2) / blurred(shading, 1, 2)).tanh()
    # A clipped lamp hides its own surface, so it is drawn as something pale and rounded.
    unlit = surroundings(geometry.shading * rest, mask) * (0.3 + 0.4 * blurred(mask, 1, 2))
    body = (unlit / (geometry.photo * rest + 1e-6)).clamp(max=1)
    return rest * body ** blurred(dilated(mask, 1, 1), 1)


def lamp_hint(geometry: Geometry, mask: Tensor, lit: bool) -> LampHint:
    """For one photo, whose `mask` is 1 x 1 x H x W."""
    behind = torch.maximum(geometry.depth, surroundings(geometry.depth, mask))
    cleared = replace(
        geometry, depth=torch.where(dilated(mask, 1, 2) > 0.3, behind, geometry.depth)
    )
    layers, all_cues = zip(
        *(_bulb_light(cleared, bulb) for bulb in bulbs_of(geometry, mask)), strict=True
    )
    each = torch.cat(all_cues)
    cues = (each * (-4 * each[:, -1:]).softmax(0)).sum(0, keepdim=True)  # from the nearest bulb
    light = reduce(Layer.plus, layers)
    light = light.times(POOL / pool_level(light.on(geometry.photo), mask))
    arriving = grey(light.gain * geometry.shading)

    rest, nothing = torch.ones_like(light.gain), torch.zeros_like(light.gain)
    if lit:
        rest, added = _rest(geometry, mask, arriving), Layer(nothing, nothing)
    else:
        body = 1.2 * mask * cues[:, -2:-1].exp() / geometry.shading
        glare = 0.12 * blurred(mask, 1, 2, 4).expand_as(light.glow)
        added = light.times(1 - mask).plus(Layer(body, glare))
    zone, brightness = blurred(dilated(mask, 1, 2), 1, 2), (grey(geometry.photo) + 0.01).log()
    inner = zone * (brightness - surroundings(brightness, mask))
    filters = [
        grey(rest).log(),
        mask,
        inner,
        zone * grey(geometry.photo),
        (arriving + 0.03).log() / 2,
    ]
    state = torch.full_like(mask, 2 * lit - 1)
    tint = (geometry.photo[:, :1] + 0.01).log() - (geometry.photo[:, 2:] + 0.01).log()
    return LampHint(rest, added, torch.cat([*filters, cues, state, brightness / 2 + 1, tint], 1))
