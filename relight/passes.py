"""Passes of the transformer over one photo. Layers come back on the CPU, where photos are kept."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from relight.conditions import Lighting, conditions_for
from relight.edit import Light, Sampling
from relight.finishing import finished
from relight.geometry import Geometry
from relight.hints import Layer
from relight.lamp_hints import lamp_hint
from relight.mask import Mask
from relight.pipeline import RelightPipeline
from relight.switching import LitLamp, lit_lamp, with_mouth
from unilight.color import RGB
from unilight.devices import fast_precision

BLACK, WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Switch:
    mask: Mask
    lit: bool
    power: RGB  # a lit lamp is at 1 already, and an unlit one at 0


def coverage_of(geometry: Geometry, mask: Mask) -> Tensor:
    cover = torch.from_numpy(mask.coverage(*geometry.photo.shape[2:]))
    return cover.to(geometry.photo.device)[None, None]


def predict(
    pipeline: RelightPipeline,
    geometry: Geometry,
    sampling: Sampling,
    ambient: RGB,
    lights: Sequence[Light] = (),
    softness: float = 0.0,
    switch: Switch | None = None,
) -> Layer:
    def batch(values: object, *shape: int) -> Tensor:
        return geometry.photo.new_tensor(values).view(1, *shape)

    lighting = Lighting(
        batch(ambient, 3),
        batch([light.position for light in lights], len(lights), 3),
        batch([light.power for light in lights], len(lights), 3),
        batch([light.radius for light in lights], len(lights)),
        batch(softness) if softness else None,
        batch(switch.power, 3) if switch else None,
    )
    lamp = lamp_hint(geometry, coverage_of(geometry, switch.mask), switch.lit) if switch else None
    conditions = conditions_for(geometry, lighting, lamp)
    with fast_precision(geometry.photo.device):
        layer = pipeline(conditions, sampling.steps, sampling.guidance, sampling.seed)
    if conditions.light_share is not None:
        layer = finished(layer, conditions, conditions.light_share)
    return layer.cpu()


def switched_on(
    pipeline: RelightPipeline, geometry: Geometry, sampling: Sampling, mask: Mask
) -> Layer:
    on = predict(pipeline, geometry, sampling, BLACK, switch=Switch(mask, False, WHITE))
    return with_mouth(on, geometry.cpu(), coverage_of(geometry, mask).cpu(), 1.0)


def switched_off(
    pipeline: RelightPipeline, geometry: Geometry, sampling: Sampling, mask: Mask
) -> LitLamp:
    off = predict(pipeline, geometry, sampling, WHITE, switch=Switch(mask, True, BLACK))
    return lit_lamp(off, geometry.cpu(), coverage_of(geometry, mask).cpu())
