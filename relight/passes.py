"""Passes of the transformer over one photo. Layers come back on the CPU, where photos are kept."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from relight.conditions import Conditions, Lighting, conditions_for
from relight.edit import MAX_DISTANCE, Light, Sampling
from relight.finishing import finished
from relight.geometry import Geometry
from relight.hints import DISTANCE_CUE, Layer
from relight.lamp_hints import lamp_hint
from relight.mask import Mask
from relight.moved_key import toward_moved_key
from relight.pipeline import RelightPipeline
from relight.shadows import DISTANT
from relight.switching import LitLamp, lit_lamp, with_mouth
from unilight.color import RGB
from unilight.devices import fast_precision

BLACK, WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
WIDEST_SUN = 0.5  # the sine of its angular radius


@dataclass(frozen=True)
class Switch:
    mask: Mask
    lit: bool
    power: RGB  # a lit lamp is at 1 already, and an unlit one at 0


def coverage_of(geometry: Geometry, mask: Mask) -> Tensor:
    cover = torch.from_numpy(mask.coverage(*geometry.photo.shape[2:]))
    return cover.to(geometry.photo.device)[None, None]


def _on_photo(layer: Layer, geometry: Geometry, lighting: Lighting) -> Layer:
    """A layer for the evened photo, as one for the photo itself."""
    geometry = geometry.cpu()
    layer = Layer(layer.gain * geometry.evening, layer.glow)
    if lighting.position.shape[1] != 1:
        return layer
    return toward_moved_key(layer, geometry, lighting.position.view(1, 3, 1, 1).cpu())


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
    if not (any(ambient) or softness or switch):
        evened = conditions_for(geometry.evened, lighting)
        return _on_photo(_corrected(pipeline, evened, sampling), geometry, lighting)
    lamp = lamp_hint(geometry, coverage_of(geometry, switch.mask), switch.lit) if switch else None
    return _corrected(pipeline, conditions_for(geometry, lighting, lamp), sampling)


def _corrected(pipeline: RelightPipeline, conditions: Conditions, sampling: Sampling) -> Layer:
    with fast_precision(conditions.geometry.photo.device):
        layer = pipeline(conditions, sampling.steps, sampling.guidance, sampling.seed)
    if conditions.light_share is not None:
        layer = finished(layer, conditions, conditions.light_share)
    return layer.cpu()


def sunlight(
    pipeline: RelightPipeline, geometry: Geometry, sampling: Sampling, sun: Light
) -> Layer:
    """Hinted with parallel rays, and shown to the transformer as the farthest light it knows."""
    position, like = geometry.photo.new_tensor([[sun.position]]), geometry.photo.new_ones(1, 1, 3)
    toward = position / position.norm()
    spread = (sun.radius / position.norm(dim=2)).clamp(max=WIDEST_SUN)
    far, known = (
        Lighting(0 * like[0], toward * distance, like * distance**2, spread * distance)
        for distance in (DISTANT, MAX_DISTANCE)
    )
    conditions = conditions_for(geometry.evened, far)
    conditions.cues[:, DISTANCE_CUE] = math.log(MAX_DISTANCE**2) / 3
    conditions.cues[:, -1] = math.log(MAX_DISTANCE)
    conditions = replace(conditions, attributes=known.attributes())
    return _on_photo(_corrected(pipeline, conditions, sampling), geometry, far)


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
