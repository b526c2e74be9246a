"""A photo under a reference's light alone, exposed as a camera would have."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import torch
from torch import Tensor

from relight.backdrop import Backdrop, Matte
from relight.edit import Reference, Sampling
from relight.filters import blurred, filled, grey
from relight.finishing import finished_reference
from relight.geometry import Geometry
from relight.hints import Layer
from relight.occlusion import openness
from relight.pipeline import RelightPipeline
from relight.probe import Probe
from relight.reference_hints import reference_conditions, solid_mean
from relight.references import Illumination, References
from relight.staging import staged_layer
from unilight.devices import fast_precision
from unilight.sphere import mean_radiance, yawed

METERING = 0.7  # 1 would keep the photo's brightness under any light, even from behind
DOUBT = 0.3  # the usual error of a log gain, set on the validation scenes
LOW_KEY = 0.75  # a staged light leaves much in shadow, which metering would lift
SKY_FOLLOWS = 0.6  # the exponent by which a kept sky takes on the soft light


@dataclass(frozen=True, eq=False)
class Relit:
    solid: Layer  # goes on behind the sky's outline, for a matte to cut
    with_sky: Layer  # with the photo's own sky, tinted
    exposure: float  # of the map


def _sky_gain(probe: Probe, photo: Tensor) -> Tensor:
    """As bright as the soft light. Under a warm one the blue goes first, or it would turn green."""
    upper = probe.rest[..., : probe.rest.shape[2] // 2, :].mean((2, 3), keepdim=True)
    colour = upper + probe.power.sum(1)[..., None, None] / 8 + 1e-3
    tint, own = colour / grey(colour), blurred(photo, 1) + 0.01
    warm = (tint[:, :1] / tint[:, 2:]).log().mul(2).clamp(0, 1)
    blue = (own[:, 2:] / own[:, :1]).log().mul(4).clamp(0, 1)
    level = mean_radiance(probe.rest) + 1e-3
    return tint * level**SKY_FOLLOWS * (grey(own) / own) ** (warm * blue)


def _trusted(layer: Layer, geometry: Geometry, least: float) -> Layer:
    """A faint change of shading is mostly our error, so only its colour is kept in full."""
    log = layer.gain.clamp(min=1e-6).log()
    mean = solid_mean(log, geometry)
    change = solid_mean(grey(log - mean).square(), geometry)
    trust = (change / (change + DOUBT**2)).clamp(min=least)
    return Layer(torch.lerp(mean, log, trust).exp(), layer.glow * trust)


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
    if light.staging:
        layer = staged_layer(layer, conditions, probe.direction[0, 0], light.staging)
    layer, geometry = finished_reference(layer, conditions).cpu(), geometry.cpu()
    layer = _trusted(layer, geometry, light.staging)
    photo, sky = geometry.photo, geometry.sky
    old, new, level = (
        solid_mean(grey(picture), geometry).clamp(min=1e-6)
        for picture in (photo, layer.on(photo), geometry.shading)
    )
    exposure = level * (old / (level * new)) ** METERING * LOW_KEY**light.staging
    layer = layer.times(exposure)
    solid = Layer(filled(layer.gain, (1 - sky) ** 4), layer.glow * (1 - sky))
    gain = torch.lerp(layer.gain, _sky_gain(probe, photo), sky)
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
        layer, envmap = Layer(gain, relit.solid.glow).times(power), yawed(light.sky, rotation)
        envmap.mul_(matte.exposure(envmap, relit.exposure) * power)
        return layer, Backdrop(matte, layer.gain, envmap)
