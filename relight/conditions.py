"""An edit as the transformer reads it: attribute values, and one hint for all its lights."""

from dataclasses import dataclass

import torch
from torch import Tensor

from relight.geometry import Geometry
from relight.hints import Layer, light_hint

LIGHT_BLOCKS = 3
ATTRIBUTES = 3 + 8 * LIGHT_BLOCKS  # ambient RGB; then x, y, z, R, G, B, intensity and radius


@dataclass(frozen=True, eq=False)
class Lighting:
    """A batch of edits with up to LIGHT_BLOCKS lights each. A light of power 0 is absent."""

    ambient: Tensor  # B x 3
    position: Tensor  # B x K x 3
    power: Tensor  # B x K x 3: colour times intensity
    radius: Tensor  # B x K

    def attributes(self) -> Tensor:
        """B x ATTRIBUTES values of about unit size, NaN where absent."""
        intensity = self.power.amax(2, keepdim=True)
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
        return torch.nn.functional.pad(values, (0, ATTRIBUTES - values.shape[1]), value=torch.nan)


@dataclass(frozen=True, eq=False)
class Conditions:
    geometry: Geometry
    attributes: Tensor
    hinted: Layer
    cues: Tensor


def conditions_for(geometry: Geometry, lighting: Lighting) -> Conditions:
    """Hint every light and add them up. Each light's cues count by its share of the pixel."""
    count = lighting.radius.shape[1]
    hint = light_hint(
        geometry.repeated(count) if count > 1 else geometry,
        lighting.position.flatten(0, 1),
        lighting.radius.flatten(),
    )
    gain, glow, cues = (
        part.unflatten(0, (-1, count)) for part in (hint.layer.gain, hint.layer.glow, hint.cues)
    )
    return mixed(geometry, lighting, Layer(gain, glow), cues)


def mixed(geometry: Geometry, lighting: Lighting, layers: Layer, cues: Tensor) -> Conditions:
    """From the hints of unit white lights, shaped B x K x C x H x W."""
    lit = layers.times(lighting.power[..., None, None])
    hinted = Layer(lit.gain.sum(1) + lighting.ambient[..., None, None], lit.glow.sum(1))
    share = (lit.gain.sum(2, keepdim=True) + 1e-12) / (
        hinted.gain.sum(1, keepdim=True)[:, None] + 1e-12
    )
    present = lighting.power.amax(2)[..., None, None, None] > 0
    return Conditions(geometry, lighting.attributes(), hinted, (cues * (share * present)).sum(1))
