"""A generated environment map."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from unilight.formats import check_writable
from unilight.gamut import display_codes
from unilight.photo import Photo
from unilight.writing import write_picture

ENDINGS = (".exr", ".hdr")
WIDTHS = (16, 8192)
SHOWN_AT = 0.4  # of a map's own level


@dataclass(frozen=True, eq=False)
class Envmap:
    linear: np.ndarray = field(repr=False)  # float32, height x width x 3, with a mean radiance of 1

    def to_pil(self) -> Image.Image:
        """An 8-bit preview."""
        return Image.fromarray(display_codes(SHOWN_AT * self.linear))

    def save(self, path: str | os.PathLike[str]) -> None:
        """As EXR or Radiance HDR, by the name's ending."""
        file = Path(path)
        check_writable(file, ENDINGS)
        write_picture(file, Photo(self.linear))
