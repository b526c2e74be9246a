"""A decoded picture: upright, at its own bit depth and in its own gamut."""

from dataclasses import dataclass, replace

import numpy as np
import pyvips
import torch
from torch import Tensor

from unilight.gamut import SRGB, Gamut


@dataclass(frozen=True, eq=False)
class Photo:
    pixels: np.ndarray  # H x W x 3: uint8 or uint16 display codes, or float32 linear light
    alpha: np.ndarray | None = None  # H x W x 1, in the pixels' type
    fov_degrees: float | None = None  # across the long side, where EXIF gives it
    gamut: Gamut = SRGB

    @classmethod
    def of(cls, bands: np.ndarray, fov_degrees: float | None = None, gamut: Gamut = SRGB) -> Photo:
        """From H x W x 1 to 4 bands: grey or colour, and then any alpha."""
        has_alpha = bands.shape[2] % 2 == 0
        color, alpha = (bands[..., :-1], bands[..., -1:].copy()) if has_alpha else (bands, None)
        pixels = np.ascontiguousarray(np.broadcast_to(color, (*color.shape[:2], 3)))
        return cls(pixels, alpha, fov_degrees, gamut)

    @property
    def is_hdr(self) -> bool:
        return self.pixels.dtype == np.float32

    def opacity(self, rows: slice = slice(None)) -> np.ndarray | None:
        """From 0 to 1."""
        if self.alpha is None:
            return None
        top = 1 if self.is_hdr else np.iinfo(self.alpha.dtype).max
        return (self.alpha[rows] / np.float32(top)).clip(0, 1)

    def unclipped(self, rows: slice = slice(None)) -> Tensor:
        """1 x 3 x rows x W in linear sRGB, with negative values for colours beyond it."""
        planes = np.moveaxis(self.pixels[rows], 2, 0)
        own = planes.copy() if self.is_hdr else self.gamut.decoded(planes)
        return self.gamut.to_srgb(torch.from_numpy(own)[None])

    def linear(self, rows: slice = slice(None)) -> Tensor:
        """The same within sRGB, as the models take it."""
        return self.unclipped(rows).clamp_(min=0)

    def within(self, long_side: int) -> Photo:
        """This photo, shrunk if it is longer than `long_side`."""
        height, width = self.pixels.shape[:2]
        scale = long_side / max(height, width)
        if scale >= 1:
            return self
        across, down = (max(1, round(side * scale)) / side for side in (width, height))

        def shrunk(bands: np.ndarray) -> np.ndarray:
            image = pyvips.Image.new_from_array(bands)
            kernel = "linear" if self.is_hdr else "cubic"  # which would ring around a sun
            return array_of(image.resize(across, vscale=down, kernel=kernel))

        alpha = None if self.alpha is None else shrunk(self.alpha)
        return replace(self, pixels=shrunk(self.pixels), alpha=alpha)


def array_of(image: pyvips.Image) -> np.ndarray:
    return image.numpy().reshape(image.height, image.width, image.bands)


def finite(linear: np.ndarray) -> np.ndarray:
    """Negative and NaN values become 0. An infinite one overflowed, so it ties the brightest."""
    linear = linear.astype(np.promote_types(linear.dtype, np.float32), copy=False)
    top = np.max(linear, where=np.isfinite(linear), initial=0)
    return np.nan_to_num(linear, posinf=top, neginf=0).clip(0, 1e30).astype(np.float32, copy=False)
