"""The analytic first guess at what a light does, which the transformer corrects."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.filters import grey
from relight.geometry import Geometry, dot, unit
from relight.key_light import key_light
from relight.layers import resized
from relight.shadows import visibility

SHADING_CUES = 10
DISTANCE_CUE = 5
KEY_CUES = 4
CUE_CHANNELS = SHADING_CUES + KEY_CUES


@dataclass(frozen=True, eq=False)
class Layer:
    """Light as a change to a photo, `photo * gain + glow`, which holds at any resolution."""

    gain: Tensor
    glow: Tensor  # highlights, which no product of the photo can make

    def on(self, photo: Tensor) -> Tensor:
        return torch.addcmul(self.glow, photo, self.gain)

    def times(self, factor: Tensor) -> Layer:
        return Layer(self.gain * factor, self.glow * factor)

    def cpu(self) -> Layer:
        return Layer(self.gain.cpu(), self.glow.cpu())

    def plus(self, other: Layer) -> Layer:
        return Layer(self.gain + other.gain, self.glow + other.glow)


@dataclass(frozen=True, eq=False)
class Hint:
    layer: Layer
    cues: Tensor  # log shadow, direction, facing, distance, three visibilities, gloss; key cues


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


def _key_cues(geometry: Geometry, light: Tensor, unshadowed: Tensor, shaded: Tensor) -> Tensor:
    """A second guess, as a log ratio to the first, and how like the photo's key the light is.

    It takes the light for the photo's own key, moved, and so scales the photo by the quotient of
    two shadings of the same normals. Near the key their errors cancel, and the photo's true relief
    and shadows are kept.
    """
    key, reach = key_light(geometry), dot(light, light).sqrt().clamp(min=1)
    from_key = reach * key.direction - geometry.points
    key_falloff = (reach.square() / dot(from_key, from_key)).clamp(0.01, 4)
    quotient = unshadowed / (key.shading * key_falloff) * grey(geometry.shading)
    log_ratio = ((quotient + 1e-9) / (shaded + 1e-9)).log().clamp(-3, 3)
    likeness = torch.cat([dot(unit(light), key.direction), key.share, reach.log()], 1)
    return torch.cat([log_ratio, likeness.expand(-1, -1, *log_ratio.shape[2:])], 1)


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
    cues.append(_key_cues(geometry, light, falloff * (facing + 0.05) * solid, direct + bounce))
    return Hint(layer, torch.cat(cues, 1))
