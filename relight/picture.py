"""A relit photo."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from unilight.images import Photo, display_codes, write_picture


@dataclass(frozen=True, eq=False)
class Picture:
    linear: np.ndarray  # float32, height x width x 3
    _source: Photo = field(repr=False)

    def to_pil(self) -> Image.Image:
        """8-bit sRGB, through the tone curve."""
        return Image.fromarray(display_codes(self.linear))

    def save(self, path: str | os.PathLike[str]) -> None:
        """As JPEG, PNG, WebP or linear EXR, by the name's ending."""
        write_picture(Path(path), self.linear, self._source)
