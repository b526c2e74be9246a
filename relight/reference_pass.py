"""A photo under a reference's light alone, exposed as a camera would have."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import torch
from torch import Tensor

from relight.backdrop import Backdrop, Matte
from relight.edit import Reference, Sampling
from relight.filters import filled, grey
from relight.finishing import finished_reference
from relight.geometry import Geometry
from relight.hints import Layer
from relight.occlusion import openness
from relight.pipeline import RelightPipeline
from relight.probe import Probe
from relight.reference_hints import reference_conditions, solid_mean
from relight.references import Illumination, References
from unilight.devices import fast_precision
from unilight.sphere import mean_radiance, yawed

METERING = 0.7  # 1 would keep the photo's brightness under any light, even from behind
SKY_FOLLOWS = 0.6  # the exponent by which a kept sky takes on the soft light


@dataclass(frozen=True, eq=False)
class Relit:
    solid: Layer  # goes on behind the sky's outline, for a matte to cut
    with_sky: Layer  # with the photo's own sky, tinted
    exposure: float  # of the map


def _relit(
    pipeline: RelightPipeline,
    geometry: Geometry,
    open_to: Callable[[], Tensor],
    light: Illumination,
    rotation: float,
    softness: float,
    sampling: Sampling,
) -> Relit:
    probe = light.probe.turned(rotation).softened(softness)
    conditions = reference_conditions(geometry, open_to(), probe)
    with fast_precision(geometry.photo.device):
        layer = pipeline(conditions, sampling.steps, sampling.guidance, sampling.seed)
    layer, geometry = finished_reference(layer, conditions).cpu(), geometry.cpu()
    photo, sky = geometry.photo, geometry.sky
    old, new, level = (
        solid_mean(grey(picture), geometry).clamp(min=1e-6)
        for picture in (photo, layer.on(photo), geometry.shading)
    )
    exposure = level * (old / (level * new)) ** METERING
    layer = layer.times(exposure)
    solid = Layer(filled(layer.gain, (1 - sky) ** 4), layer.glow * (1 - sky))
    upper = probe.rest[..., : probe.rest.shape[2] // 2, :].mean((2, 3), keepdim=True)
    tint = mean_radiance(probe.rest) * (upper + 1e-3) / (grey(upper) + 1e-3)
    gain = torch.lerp(layer.gain, (tint + 1e-3) ** SKY_FOLLOWS, sky)
    return Relit(solid, Layer(gain, solid.glow), float(exposure))


class ReferencePasses:
    """One photo's. No cache refers back to it."""

    def __init__(self, pipeline: RelightPipeline, read: References, geometry: Geometry) -> None:
        self._read, self._matte = read, cache(partial(Matte.of, geometry.cpu()))
        open_to = cache(partial(openness, geometry))
        self._relit = lru_cache(4)(partial(_relit, pipeline, geometry, open_to))

    def probe(self, reference: Reference, softness: float) -> Probe:
        return self._read(reference).probe.turned(reference.rotation % 360).softened(softness)

    def __call__(
        self, reference: Reference, softness: float, power: Tensor, sampling: Sampling
    ) -> tuple[Layer, Backdrop | None]:
        light, rotation = self._read(reference), reference.rotation % 360
        relit = self._relit(light, rotation, softness, sampling)
        if not (reference.sky and (matte := self._matte())):
            return relit.with_sky.times(power), None
        gain = torch.lerp(relit.solid.gain, relit.with_sky.gain, matte.land)
        layer, envmap = Layer(gain, relit.solid.glow).times(power), yawed(light.sky(), rotation)
        envmap.mul_(matte.exposure(envmap, relit.exposure) * power)
        return layer, Backdrop(matte, layer.gain, envmap)
