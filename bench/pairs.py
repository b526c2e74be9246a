"""A folder with one scene's pictures named `on` and `off`, taken with and without a light."""

from pathlib import Path

import numpy as np
import rawpy

from relight.mask import Mask
from unilight.formats import RAW, READABLE
from unilight.images import read_photo
from unilight.photo import Photo


def pictures_named(folder: Path, stem: str) -> list[Path]:
    """Raw files first, since a camera may have saved a JPEG beside each."""
    files = folder.glob(f"{stem}.*", case_sensitive=False)
    readable = (file for file in files if file.suffix.lower() in READABLE)
    return sorted(readable, key=lambda file: (file.suffix.lower() not in RAW, file.name))


def picture_named(folder: Path, stem: str) -> Path:
    if not (files := pictures_named(folder, stem)):
        raise ValueError(f"{folder} has no picture named {stem}, such as {stem}.png")
    return files[0]


def _developed(file: Path) -> Photo:
    """A raw file stays linear, and is not brightened to suit itself as a lone photo is."""
    if file.suffix.lower() not in RAW:
        return read_photo(file)
    try:
        with rawpy.imread(str(file)) as raw:
            codes = raw.postprocess(
                use_camera_wb=True, no_auto_bright=True, gamma=(1, 1), output_bps=16
            )
    except rawpy.LibRawError:
        raise ValueError(f"cannot read {file}: it is damaged, or from an unknown camera") from None
    return Photo.of(codes / np.float32(65535))


def read_mask(folder: Path, height: int, width: int) -> Mask:
    file = picture_named(folder, "mask")
    try:
        (mask := Mask.read(file)).check_fits(height, width)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None
    return mask


def read_pair(folder: Path, long_side: int) -> tuple[Photo, Photo]:
    on, off = (_developed(picture_named(folder, stem)) for stem in ("on", "off"))
    if on.pixels.shape != off.pixels.shape or on.is_hdr != off.is_hdr:
        raise ValueError(f"the on and off pictures in {folder} differ in size or in kind of file")
    return on.within(long_side), off.within(long_side)
