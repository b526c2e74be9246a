"""Carry light from working size to full size along the photo's own edges.

Joint bilateral upsampling would weigh 16 neighbours per pixel for every edit. Those weights are
reduced once per photo to their centre of mass, so an edit costs one bilinear lookup. The lookup
moves to the side of an edge that looks like the pixel, and can neither overshoot nor copy texture.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.compositing import Composite
from relight.picture import Picture
from unilight.photo import Photo

STRIP_PIXELS, KEPT_PIXELS = 250_000, 1_700_000
_COLOR_SIGMA = 0.07  # in square-rooted linear values
_SPACE_SIGMA = 0.9  # in working pixels


def edge_offsets(guide: Tensor, working: Tensor) -> Tensor:
    """1 x 2 x H x W: how far each pixel of `guide` looks from its own place, in frame units."""
    fine, coarse = guide.sqrt(), F.pad(working.sqrt(), (2, 2, 2, 2), "replicate")
    (rows, columns), (height, width) = working.shape[2:], guide.shape[2:]
    y, x = (
        (torch.arange(big) + 0.5) * small / big - 0.5
        for big, small in ((height, rows), (width, columns))
    )
    weight_sum, moment = torch.zeros(height, width), torch.zeros(2, height, width)
    for column in range(-1, 3):
        strip, dx = coarse[0].index_select(2, x.floor().long() + column + 2), x.floor() + column - x
        for row in range(-1, 3):
            dy = (y.floor() + row - y)[:, None]
            unlike = (
                strip.index_select(1, y.floor().long() + row + 2).sub_(fine[0]).square_().sum(0)
            )
            weight = unlike.div_(_COLOR_SIGMA**2).add_(1).square_().reciprocal_()
            weight.mul_((-(dx**2) / (2 * _SPACE_SIGMA**2)).exp()).mul_(
                (-(dy**2) / (2 * _SPACE_SIGMA**2)).exp()
            )
            weight_sum += weight
            moment[0].addcmul_(weight, dx)
            moment[1].addcmul_(weight, dy)
    return (moment / weight_sum * torch.tensor([2 / columns, 2 / rows])[:, None, None])[None]


@dataclass(frozen=True, eq=False)
class Strip:
    """Some rows of a photo."""

    rows: slice
    linear: Tensor
    places: Tensor  # 1 x rows x W x 2, from -1 to 1 across the frame
    offsets: Tensor

    @cached_property
    def _grid(self) -> Tensor:
        """Where each pixel looks its light up."""
        # As a batch of two, because grid_sample gives each core one item.
        moves = _look_up(self.offsets.transpose(0, 1), self.places.expand(2, -1, -1, -1))
        return self.places + moves.permute(1, 2, 3, 0)

    def found(self, fields: Tensor) -> Tensor:
        return _look_up(fields, self._grid.expand(len(fields), -1, -1, -1))

    def lit(self, made: Composite) -> Tensor:
        """Rows x W x 3 linear values."""
        if isinstance(made.layer, Tensor):
            return torch.stack((self.linear[0] * (made.layer * made.exposure)).unbind(), -1)
        fields = torch.cat([made.layer.gain, made.layer.glow])
        if made.ceiling:
            fields = torch.cat([fields, torch.cat([made.ceiling.level, made.ceiling.strength])], 1)
        found = self.found(fields)
        strip = found[1, :3].addcmul_(self.linear[0], found[0, :3])
        if made.ceiling:
            level, strength = found[:, 3]
            peak = strip.amax(0).clamp_(min=1e-9)
            strip *= level.div_(peak).clamp_(max=1).sub_(1).mul_(strength).add_(1)
        if made.backdrop:
            strip += made.backdrop.change(self.linear.clamp(min=0), self._grid, self.places)[0]
        return torch.stack(
            (strip if made.exposure == 1 else strip.mul_(made.exposure)).unbind(), -1
        )


class Canvas:
    """A photo at one size, ready to take layers. Only a small one keeps its strips."""

    def __init__(self, photo: Photo, offsets: Tensor) -> None:
        self.photo, self._offsets = photo, offsets
        is_small = photo.pixels.size <= 3 * KEPT_PIXELS
        self._kept = [*self._cut(KEPT_PIXELS)] if is_small else []

    def _cut(self, pixels: int) -> Iterator[Strip]:
        y, x = ((2 * torch.arange(side) + 1) / side - 1 for side in self.photo.pixels.shape[:2])
        count = max(1, pixels // len(x))
        for rows in (slice(top, top + count) for top in range(0, len(y), count)):
            places = torch.stack(torch.meshgrid(x, y[rows], indexing="xy"), -1)[None]
            yield Strip(rows, self.photo.unclipped(rows), places, self._offsets)

    def strips(self) -> Iterable[Strip]:
        return self._kept or self._cut(STRIP_PIXELS)

    def lit(self, made: Composite) -> Picture:
        return Picture(self.photo, lambda: ((each.rows, each.lit(made)) for each in self.strips()))


def _look_up(field: Tensor, grid: Tensor) -> Tensor:
    return F.grid_sample(field, grid, "bilinear", "border", align_corners=False)
