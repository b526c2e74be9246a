"""An edit as the transformer reads it: attribute values, and one hint for the whole of it."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.geometry import Geometry
from relight.hints import CUE_CHANNELS, Layer, light_hint
from relight.lamp_hints import LampHint
from relight.softness import softness_hint

LIGHT_BLOCKS = 3
LIGHT_ATTRIBUTES = 3 + 8 * LIGHT_BLOCKS  # ambient RGB; then x, y, z, R, G, B, intensity and radius
CONTROL_ATTRIBUTES = 4  # softness; then the fixture's R, G and B
REFERENCE_CUES, REFERENCE_FILTERS = 19, 7


@dataclass(frozen=True, eq=False)
class Lighting:
    """A batch of edits with up to LIGHT_BLOCKS lights each. A light of power 0 is absent."""

    ambient: Tensor  # B x 3
    position: Tensor  # B x K x 3
    power: Tensor  # B x K x 3: colour times intensity
    radius: Tensor  # B x K
    softness: Tensor | None = None  # B
    lamp_power: Tensor | None = None  # B x 3: a lit lamp is at 1 already, and an unlit one at 0

    @classmethod
    def without_lights(
        cls, ambient: Tensor, softness: Tensor | None = None, lamp_power: Tensor | None = None
    ) -> Lighting:
        none = ambient.new_zeros(len(ambient), 0, 3)
        return cls(ambient, none, none, none[..., 0], softness, lamp_power)

    def attributes(self) -> Tensor:
        """A row of values of about unit size for each edit, NaN where absent."""
        intensity, absent = self.power.amax(2, keepdim=True), self.ambient * torch.nan
        blocks = torch.cat(
            [
                self.position.asinh(),
                self.power / intensity,
                intensity.log() / 3,
                self.radius[..., None].sqrt(),
            ],
            2,
        )
        values = torch.cat(
            [self.ambient.asinh(), blocks.masked_fill(intensity == 0, torch.nan).flatten(1)], 1
        )
        return torch.cat(
            [
                F.pad(values, (0, LIGHT_ATTRIBUTES - values.shape[1]), value=torch.nan),
                absent[:, :1] if self.softness is None else self.softness[:, None],
                absent if self.lamp_power is None else self.lamp_power,
            ],
            1,
        )


@dataclass(frozen=True, eq=False)
class ReferenceCues:
    planes: Tensor
    key_share: Tensor  # of each pixel's hinted light, in RGB
    tokens: Tensor  # UniLight's
    undoing: Tensor  # the log ratio that leaves the photo's own shading, in the new light's colour


@dataclass(frozen=True, eq=False)
class Conditions:
    geometry: Geometry
    attributes: Tensor
    hinted: Layer
    cues: Tensor
    light_share: Tensor | None  # of each pixel, from added lights; None without any
    softness_cues: Tensor | None = None
    lamp_cues: Tensor | None = None
    reference: ReferenceCues | None = None


def conditions_for(
    geometry: Geometry, lighting: Lighting, lamp: LampHint | None = None
) -> Conditions:
    """Hint every part of the edits."""
    (batch, count), size = lighting.radius.shape, geometry.photo.shape[2:]
    if count:
        hint = light_hint(
            geometry.repeated(count) if count > 1 else geometry,
            lighting.position.flatten(0, 1),
            lighting.radius.flatten(),
        )
        parts = [hint.layer.gain, hint.layer.glow, hint.cues]
    else:
        parts = [geometry.photo.new_zeros(0, channels, *size) for channels in (3, 3, CUE_CHANNELS)]
    gain, glow, cues = (part.unflatten(0, (batch, count)) for part in parts)
    return mixed(geometry, lighting, Layer(gain, glow), cues, lamp)


def mixed(
    geometry: Geometry,
    lighting: Lighting,
    layers: Layer,
    cues: Tensor,
    lamp: LampHint | None = None,
) -> Conditions:
    """From the hints of unit white lights, shaped B x K x C x H x W.

    Each light's cues count by its share of the pixel.
    """
    lit, kept = layers.times(lighting.power[..., None, None]), lighting.ambient[..., None, None]
    added, softness_cues = Layer(lit.gain.sum(1), lit.glow.sum(1)), None
    if lamp is not None and lighting.lamp_power is not None:
        power = lighting.lamp_power[..., None, None]
        kept, added = torch.lerp(power, kept, lamp.rest), added.plus(lamp.added.times(power))
    if lighting.softness is not None:
        softer = softness_hint(geometry, lighting.softness)
        kept, softness_cues = kept * softer.gain, softer.cues
    hinted = Layer(added.gain + kept, added.glow)
    share = (lit.gain.sum(2, keepdim=True) + 1e-12) / (
        hinted.gain.sum(1, keepdim=True)[:, None] + 1e-12
    )
    present = lighting.power.amax(2)[..., None, None, None] > 0
    light_cues = (cues * (share * present)).sum(1)
    light_share = share.sum(1) if share.shape[1] else None
    lamp_cues = None if lamp is None else lamp.cues
    return Conditions(
        geometry, lighting.attributes(), hinted, light_cues, light_share, softness_cues, lamp_cues
    )
