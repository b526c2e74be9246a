"""A generated environment map."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from unilight.images import Photo, check_writable, display_codes, write_picture, write_radiance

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
        if file.suffix.lower() == ".hdr":
            write_radiance(file, self.linear)
        else:
            write_picture(file, self.linear, Photo(self.linear))
