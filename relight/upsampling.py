"""Carry light from working size to full size along the photo's own edges.

Joint bilateral upsampling would weigh 16 neighbours per pixel for every edit. Those weights are
reduced once per photo to their centre of mass, so an edit costs one bilinear lookup. The lookup
moves to the side of an edge that looks like the pixel, and can neither overshoot nor copy texture.
"""

from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from relight.backdrop import Backdrop
from relight.hints import Layer
from unilight.color import RGB
from unilight.images import Photo

STRIP_PIXELS = 1_000_000
_COLOR_SIGMA = 0.07  # in square-rooted linear values
_SPACE_SIGMA = 0.9  # in working pixels


@dataclass(frozen=True, eq=False)
class Ceiling:
    """Holds down the bright pixels of a dimmed lamp that are too fine for the working size."""

    level: Tensor
    strength: Tensor  # 0 leaves a pixel alone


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


class Canvas:
    """A photo at one size, ready to take layers."""

    def __init__(self, photo: Photo, offsets: Tensor) -> None:
        self.photo, self._offsets = photo, offsets
        height, width = photo.pixels.shape[:2]
        rows = max(1, STRIP_PIXELS // width)
        self._strips = [slice(top, top + rows) for top in range(0, height, rows)]
        self._only_strip = self._prepared(self._strips[0]) if len(self._strips) == 1 else None

    def _places(self, rows: slice) -> Tensor:
        y, x = ((2 * torch.arange(side) + 1) / side - 1 for side in self.photo.pixels.shape[:2])
        return torch.stack(torch.meshgrid(x, y[rows], indexing="xy"), -1)[None]

    def _prepared(self, rows: slice) -> tuple[Tensor, Tensor]:
        """A strip's linear pixels, and where each looks its light up."""
        grid = self._places(rows)
        return self.photo.linear(rows), grid + _look_up(self._offsets, grid).permute(0, 2, 3, 1)

    def scaled(self, gain: RGB) -> np.ndarray:
        """H x W x 3 linear values of the photo times a colour."""
        result = torch.empty(self.photo.pixels.shape)
        for rows in self._strips:
            result[rows] = self.photo.linear(rows)[0].permute(1, 2, 0) * torch.tensor(gain)
        return result.numpy()

    def lit(
        self, layer: Layer, ceiling: Ceiling | None = None, backdrop: Backdrop | None = None
    ) -> np.ndarray:
        """H x W x 3 linear values of the photo under a layer."""
        result = torch.empty(self.photo.pixels.shape)
        # As a batch of two, because grid_sample gives each core one item.
        fields = torch.cat([layer.gain, layer.glow])
        if ceiling:
            fields = torch.cat([fields, torch.cat([ceiling.level, ceiling.strength])], 1)
        for rows in self._strips:
            linear, grid = self._only_strip or self._prepared(rows)
            found = _look_up(fields, grid.expand(2, -1, -1, -1))
            strip = found[1, :3].addcmul_(linear[0], found[0, :3])
            if ceiling:
                level, strength = found[:, 3]
                peak = strip.amax(0).add_(1e-9)
                strip *= level.div_(peak).clamp_(max=1).sub_(1).mul_(strength).add_(1)
            if backdrop:
                strip = strip.add_(backdrop.change(linear, grid, self._places(rows))[0]).clamp_(0)
            torch.stack(strip.unbind(), -1, out=result[rows])
        return result.numpy()


def _look_up(field: Tensor, grid: Tensor) -> Tensor:
    return F.grid_sample(field, grid, "bilinear", "border", align_corners=False)
