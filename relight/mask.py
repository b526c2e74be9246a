"""The pixels that a lamp covers, as a value that saves inside an edit file."""

import base64
import io
import os
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from PIL import Image

MASK_SIDE = 1024
DATA_URL = "data:image/png;base64,"
MOST_COVERED = 0.9


@dataclass(frozen=True)
class Mask:
    png: bytes = field(repr=False)  # 8-bit grey, up to MASK_SIDE, and white on the lamp
    width: int
    height: int

    @classmethod
    def read(cls, source: object) -> Mask:
        """From a path, a PIL image, an array, or the data URL that `to_url` gives."""
        if isinstance(source, Mask):
            return source
        if isinstance(source, str) and source.startswith(DATA_URL):
            return _from_url(source)
        if isinstance(source, np.ndarray) and source.dtype.kind in "biu":
            return _from_picture(source.astype(np.float32))
        if isinstance(source, str | os.PathLike | Image.Image | np.ndarray):
            return _from_picture(source)
        raise ValueError("a mask must be a path, a PIL image or an array")

    def to_url(self) -> str:
        return DATA_URL + base64.b64encode(self.png).decode()

    def coverage(self, height: int, width: int) -> np.ndarray:
        """From 0 to 1 at another size. However small the lamp is, some pixel is 1."""
        image = Image.open(io.BytesIO(self.png)).convert("F")
        cover = np.asarray(image.resize((width, height), Image.Resampling.BOX))
        return cover / cover.max()

    def check_fits(self, height: int, width: int) -> None:
        """Raise if this cannot be the mask of a lamp in a photo of that size."""
        rounding = 1 / min(self.height, self.width)
        if abs(self.width / self.height * height / width - 1) > 0.01 + rounding:
            raise ValueError(
                f"the mask's aspect is {self.width / self.height:.3g}:1, "
                f"but the photo's is {width / height:.3g}:1"
            )
        if self.coverage(32, 32).mean() > MOST_COVERED:
            raise ValueError("the mask covers nearly the whole photo: make the lamp white on black")


@lru_cache(32)
def _from_url(url: str) -> Mask:
    return _from_picture(base64.b64decode(url.removeprefix(DATA_URL)))


def _from_picture(source: str | os.PathLike[str] | bytes | Image.Image | np.ndarray) -> Mask:
    from unilight.images import read_photo  # it loads torch, which an edit without masks need not

    picture = read_photo(source)
    is_cut_out = picture.alpha is not None and picture.alpha.min() < picture.alpha.max()
    cover = (picture.alpha if is_cut_out else picture.pixels).max(2)  # type: ignore[union-attr]
    if not cover.any():
        raise ValueError("the mask is empty: make the lamp white on black")
    if cover.dtype != np.uint8 or cover.max() < 255:
        cover = (cover * np.float32(255 / cover.max())).round().astype(np.uint8)
    image, file = Image.fromarray(cover), io.BytesIO()
    if max(image.size) > MASK_SIDE:
        image = image.convert("F")  # so that a lamp of a few pixels is not rounded away
        image.thumbnail((MASK_SIDE, MASK_SIDE), Image.Resampling.BOX, None)
        return _from_picture(np.asarray(image))
    image.save(file, "PNG")
    return Mask(file.getvalue(), image.width, image.height)
