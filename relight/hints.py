"""The analytic first guess at what a light does, which the transformer corrects."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.geometry import Geometry, dot, unit
from relight.layers import resized
from relight.shadows import visibility

CUE_CHANNELS = 10


@dataclass(frozen=True, eq=False)
class Layer:
    """Light as a change to a photo, `photo * gain + glow`, which holds at any resolution."""

    gain: Tensor
    glow: Tensor  # highlights, which no product of the photo can make

    def on(self, photo: Tensor) -> Tensor:
        return torch.addcmul(self.glow, photo, self.gain)

    def times(self, factor: Tensor) -> "Layer":
        return Layer(self.gain * factor, self.glow * factor)

    def plus(self, other: "Layer") -> "Layer":
        return Layer(self.gain + other.gain, self.glow + other.glow)


@dataclass(frozen=True, eq=False)
class Hint:
    layer: Layer
    cues: Tensor  # its terms: log shadow, direction, facing, distance, three visibilities, gloss


def _gloss(geometry: Geometry, toward_light: Tensor, facing: Tensor, spread: Tensor) -> Tensor:
    """A GGX lobe of a dielectric, widened by the light's angular size, per unit of falloff."""
    view = geometry.toward_camera
    half = unit(toward_light + view)
    alpha = geometry.roughness.clamp(min=0.3).square()
    width = alpha.square() + spread.square() / 4
    peak = dot(geometry.normals, half).clamp(min=0).square()
    distribution = width / (peak * (width - 1) + 1).square()
    grazing = (1 - dot(half, view)).clamp(min=0)
    fresnel = 0.03 + 0.97 * grazing * grazing.square().square()
    seen = dot(geometry.normals, view).clamp(min=0.1)
    masking = 0.5 / torch.lerp(2 * facing * seen, facing + seen, width.sqrt().clamp(max=1))
    # A rough sheen would already show in the photo, so what is black there, like velvet, has none.
    albedo = geometry.albedo.mean(1, keepdim=True)
    return distribution * fresnel * masking * facing * albedo / (albedo + 0.1 * alpha)


def light_hint(geometry: Geometry, position: Tensor, radius: Tensor) -> Hint:
    """One white sphere of unit intensity per photo: `position` is B x 3 and `radius` B."""
    light, radius = position[..., None, None], radius[:, None, None, None]
    offset = light - geometry.points
    squared = torch.maximum(dot(offset, offset), radius.square() + 0.01)
    falloff, toward_light = 1 / squared, unit(offset)
    cosine, spread = dot(geometry.normals, toward_light), radius * falloff.sqrt() + 1e-3
    # A sphere sets gradually: part of it still shines when its centre is below the horizon.
    setting = (cosine + spread).clamp(min=0).square() / (4 * spread)
    facing = torch.where(cosine > spread, cosine, setting)

    seen, solid = visibility(geometry, light, radius), 1 - geometry.sky
    arriving = falloff * seen[:, :1] * solid
    direct, gloss = arriving * facing, _gloss(geometry, toward_light, facing, spread)
    nearby = F.avg_pool2d(
        F.avg_pool2d(direct * geometry.albedo.mean(1, keepdim=True), 16),
        7,
        1,
        3,
        count_include_pad=False,
    )
    bounce = (
        0.25
        * resized(nearby, direct)
        * falloff
        / (falloff + 0.3 * falloff.mean((2, 3), keepdim=True))
        + 0.01 * falloff
    ) * solid
    layer = Layer(
        (direct + bounce) / geometry.shading,
        (arriving * gloss).expand(-1, 3, -1, -1),
    )
    shadow = ((direct + bounce + 1e-9) / (falloff * facing * solid + bounce + 1e-9)).log()
    cues = [shadow, toward_light, cosine, squared.log() / 3, 2 * seen - 1, gloss.log1p()]
    return Hint(layer, torch.cat(cues, 1))
