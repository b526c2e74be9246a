"""A new sky from a map, through a matte that is worked out at the photo's own size.

Near the sky's outline a pixel is a mixture of the sky's colour and the foreground's, both of which
are known from nearby. Its place between them is its share of sky, which keeps hair and twigs.
"""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.filters import blurred, dilated, filled, grey
from relight.geometry import Geometry, dot
from relight.layers import frame_grid
from relight.sky import open_sky
from unilight.sphere import look_up

LEAST_CONTRAST = 0.004  # squared, in linear values: below it colour cannot tell the two apart
OFF_COLOUR = 0.2  # how far from both colours a mixture may lie, as a share of the sky's
LEVELS = (0.05, 0.7)  # the range in which a new sky's level is held, as by a graduated filter


@dataclass(frozen=True, eq=False)
class Matte:
    """At working size."""

    fields: Tensor  # the sky's colour, the foreground's, the mask, and the least and most share
    land: Tensor  # far scenery, which stays
    lens: Tensor  # half the frame's width and height, at a distance of 1
    lift: float  # in radians

    @classmethod
    def of(cls, geometry: Geometry) -> Matte | None:
        if not (geometry.sky > 0.5).any():
            return None
        sky, photo = open_sky(geometry.sky, geometry.photo), geometry.photo
        is_sky = (sky > 0.5).float()
        if not is_sky.any():
            return None
        sure = 1 - dilated(1 - is_sky, 1, 2)
        colour = filled(photo, sure + 1e-3 * is_sky)
        unlike = dot(photo - colour, photo - colour) / (dot(colour, colour) + 1e-4)
        # Sky shows through a tree well inside its outline, and is no part of its colour.
        solid = (1 - dilated(is_sky, 1)) * (unlike / 0.3).clamp(1e-3, 1) ** 2
        near = (3 * blurred(dilated(is_sky, 1, 2, 3), 1, 2)).clamp(max=1)
        distant = (geometry.depth / 1.5 - 1).clamp(0, 1) * dilated(is_sky, 1, 2, 4, 8, 12)
        most = torch.maximum(near, blurred(distant, 1, 2))
        # Water below the last of the sky has its colour too.
        rows = is_sky.amax(3, keepdim=True).flip(2).cummax(2).values.flip(2)
        most = most * dilated(rows, 1, 2, 2)
        fields = torch.cat([colour, filled(photo, solid), sky, blurred(sure, 1), most], 1)
        lens = (geometry.extent / geometry.camera_z).flatten()
        lowest = frame_grid(sky)[1][is_sky[0, 0] > 0].quantile(0.98).clamp(min=0)
        return cls(fields, blurred(geometry.sky - sky, 1), lens, float((lowest * lens[1]).atan()))

    def toward(self, grid: Tensor) -> Tensor:
        """Where each place of a 1 x H x W x 2 grid looks, with the horizon put under the sky."""
        x, down = (grid[0] * self.lens).unbind(2)
        sine, cosine = torch.tensor(self.lift).sin(), torch.tensor(self.lift).cos()
        return torch.stack([x, sine - down * cosine, -cosine - down * sine])

    def exposure(self, envmap: Tensor, wanted: float) -> float:
        """`wanted`, unless the part of the map that shows would then be clipped or black."""
        sky = self.fields[:, 6:7]
        seen = grey(look_up(envmap, self.toward(frame_grid(sky).permute(1, 2, 0)[None])))
        level = float(seen[sky > 0.5].quantile(0.7)) + 1e-9
        return min(max(wanted, min(LEVELS[0] / level, 4 * wanted)), LEVELS[1] / level)


@dataclass(frozen=True, eq=False)
class Backdrop:
    matte: Matte
    gain: Tensor  # the part of a layer's gain under which the old sky is to vanish
    envmap: Tensor  # turned and exposed

    def change(self, linear: Tensor, grid: Tensor, places: Tensor) -> Tensor:
        """What to add to a lit strip, whose pixels lie at `places` and look light up at `grid`."""
        fields = torch.cat([self.matte.fields, self.gain], 1)
        found = F.grid_sample(fields, grid, "bilinear", "border", False)
        sky, front, mask, least, most, gain = found.split([3, 3, 1, 1, 1, 3], 1)
        line, offset = sky - front, linear - front
        contrast = dot(line, line)
        place = (dot(offset, line) + LEAST_CONTRAST * mask) / (contrast + LEAST_CONTRAST)
        miss = offset - place * line
        fit = (2 - dot(miss, miss) / (OFF_COLOUR**2 * dot(sky, sky) + 1e-5)).clamp(0, 1)
        share = (1.3 * place - 0.2).clamp(0, 1) * torch.maximum(fit, mask)
        share = torch.lerp(least, torch.maximum(most, least), share)
        old = torch.minimum(share * torch.lerp(sky, linear, share), linear)
        return share * look_up(self.envmap, self.matte.toward(places)) - gain * old
