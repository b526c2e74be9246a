"""A photographer's lights, each made from passes of a plain one.

Aiming and shaping are arithmetic on those passes, so a spot turns as quickly as it dims.
"""

import math
from collections.abc import Callable, Iterator
from functools import reduce

import torch
from torch import Tensor

from relight.edit import MAX_RADIUS, Light
from relight.filters import blurred, grey
from relight.geometry import Geometry, dot, unit
from relight.hints import Layer, light_hint

MAX_TILES = 3  # a long softbox is so many lights, which gives its shadows their shape
SAMPLES = 3  # across a tile
DISC = (-0.69, -0.32, 0.0, 0.32, 0.69)  # offsets that cut a unit disc into equal strips
SPILL = 0.08  # of a beam's mean, which bounces to what it does not hit
GRAZING = 0.1  # a cosine, below which a pass's light is mostly bounced


def _column(values: tuple[float, ...]) -> Tensor:
    return torch.tensor(values).view(1, 3, 1, 1)


def _axes(light: Light) -> tuple[Tensor, Tensor, Tensor]:
    """Along the beam, and across and up the light's face."""
    ahead = unit(_column(light.aim) - _column(light.position))
    is_upright = ahead[:, 1].abs() < 0.999
    across = unit(ahead.cross(_column((0.0, 1.0, 0.0) if is_upright else (0.0, 0.0, -1.0)), 1))
    return ahead, across, across.cross(ahead, 1)


def beam(geometry: Geometry, light: Light) -> Tensor:
    """The share that a cone lets through, as for Cycles's spots. A large light blurs its edge."""
    assert light.cone
    offset = geometry.points - _column(light.position)
    angle = dot(unit(offset), _axes(light)[0]).clamp(-1, 1).acos()
    radius = math.hypot(*light.size) / 2 if light.size else light.radius
    blur = (radius * dot(offset, offset).rsqrt()).atan() + 0.004
    edge = math.cos(math.radians(light.cone) / 2)
    cosines = (angle + blur * torch.tensor(DISC)[:, None, None]).cos()
    inside = ((cosines - edge) / ((1 - edge) * max(light.feather, 1e-3))).clamp(0, 1)
    share = blurred((inside.square() * (3 - 2 * inside)).mean(1, keepdim=True), 1)
    return share.lerp(share.new_ones(()), SPILL * share.mean())


def _received(geometry: Geometry, place: Tensor, least: float) -> tuple[Tensor, Tensor]:
    """What a point light gives each surface, with some bounce, and the way that it goes."""
    offset = geometry.points - place
    away = unit(offset)
    facing = (-dot(geometry.normals, away)).clamp(min=0) + GRAZING
    return facing / (dot(offset, offset) + least**2), away


def _tiles(geometry: Geometry, light: Light) -> Iterator[tuple[Light, Tensor]]:
    """A sphere for each part of a softbox, and the gain that makes its light the panel's."""
    assert light.size
    (ahead, *sides), centre = _axes(light), _column(light.position)
    short, long = sorted(
        (side * size for side, size in zip(sides, light.size, strict=True)), key=torch.norm
    )
    count = min(round(max(light.size) / min(light.size)), MAX_TILES)
    long, area = long / count, math.prod(light.size) / count
    radius, steps = (
        min(math.sqrt(area / math.pi), MAX_RADIUS),
        (torch.arange(SAMPLES) + 0.5) / SAMPLES - 0.5,
    )
    for tile in range(count):
        middle = centre + (tile - (count - 1) / 2) * long
        places = torch.cat([middle + a * long + b * short for a in steps for b in steps])
        arriving, away = _received(geometry, places, radius / SAMPLES)
        panel = (arriving * dot(away, ahead).clamp(min=0)).mean(0, keepdim=True)
        # A sphere falls off from its centre, but is never brighter than at its surface.
        sphere = _received(geometry, middle, 0)[0].clamp(max=(1 + GRAZING) / (radius**2 + 0.01))
        gain = (panel / sphere).clamp(max=4)
        position = tuple(round(axis, 6) for axis in middle.flatten().tolist())
        yield (
            Light.model_construct(position=position, radius=radius),
            (gain + SPILL * gain.mean()) / count / (1 + SPILL),
        )


def shaped(geometry: Geometry, light: Light, plain: Callable[[Light], Layer]) -> Layer:
    """At unit white. `plain` gives the pass of a white sphere or sun."""
    if light.size:
        layer = reduce(
            Layer.plus, (plain(each).times(gain) for each, gain in _tiles(geometry, light))
        )
    else:
        layer = plain(Light(position=light.position, radius=light.radius, sun=light.sun))
    return layer.times(beam(geometry, light)) if light.cone else layer


def unflagged(geometry: Geometry, position: tuple[float, float, float], radius: float) -> Tensor:
    """The share of even light that a black sphere leaves, which is 1 less its form factor."""
    hint = light_hint(geometry, torch.tensor([position]), torch.tensor([radius]))
    return (1 - radius**2 * grey(hint.layer.gain * geometry.shading)).clamp(0.03, 1)
