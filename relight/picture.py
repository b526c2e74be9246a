"""A relit photo. Its pixels are worked out a strip at a time, when they are asked for."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from unilight.gamut import SRGB
from unilight.photo import Photo
from unilight.writing import Strips, write_picture


class Picture:
    def __init__(self, source: Photo, strips: Callable[[], Strips]) -> None:
        self._source, self._unclipped = source, strips

    @cached_property
    def linear(self) -> np.ndarray:
        """float32, height x width x 3, in linear sRGB."""
        linear = torch.empty(self._source.pixels.shape)
        for rows, strip in self._unclipped():
            torch.clamp(strip, min=0, out=linear[rows])
        return linear.numpy()

    def _strips(self) -> Strips:
        """From `linear` once it exists, since it may have been changed, unless it lost colours."""
        if "linear" not in vars(self) or self._source.gamut.srgb_from_own is not None:
            return self._unclipped()
        tops = range(0, len(self.linear), 256)
        return [
            (rows := slice(top, top + 256), torch.from_numpy(self.linear[rows])) for top in tops
        ]

    def to_pil(self) -> Image.Image:
        """8-bit sRGB, through the tone curve."""
        codes = [SRGB.encoded(strip, np.uint8) for _, strip in self._strips()]
        return Image.fromarray(np.concatenate(codes))

    def save(self, path: str | os.PathLike[str]) -> None:
        """By the name's ending, with what its format holds of the photo's alpha, bits and gamut."""
        write_picture(Path(path), self._source, self._strips())
