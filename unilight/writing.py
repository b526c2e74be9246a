"""The one image writer. A file keeps what its format can of the photo that it came from.

That is its alpha, bit depth and gamut. No other metadata is written, so no location is.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyvips
import torch
from torch import Tensor

from unilight import gamut
from unilight.exr import write_exr
from unilight.files import atomic
from unilight.formats import check_writable
from unilight.photo import Photo

Strips = Iterable[tuple[slice, Tensor]]  # rows of a picture, and their rows x W x 3 linear sRGB
SAME = {".jpeg": ".jpg", ".tiff": ".tif", ".heif": ".heic"}
DEEP = (".png", ".tif", ".avif", ".heic")
OPTIONS: dict[str, dict[str, Any]] = {
    ".jpg": {"Q": 95},
    ".png": {"compression": 3},
    ".tif": {"compression": "deflate", "level": 2},
    ".webp": {"Q": 95, "effort": 2},
    ".avif": {"Q": 90, "effort": 1},
}


def _canvas(like: Photo, dtype: type, with_alpha: bool) -> np.ndarray:
    """Empty colour bands, and then the photo's alpha."""
    opacity = like.opacity() if with_alpha else None
    bands: np.ndarray = np.empty((*like.pixels.shape[:2], 3 if opacity is None else 4), dtype)
    if opacity is not None:
        bands[..., 3:] = opacity if dtype is np.float32 else (opacity * np.iinfo(dtype).max).round()
    return bands


def _floats(strips: Strips, like: Photo, space: gamut.Gamut) -> np.ndarray:
    bands = _canvas(like, np.float32, True)
    for rows, linear in strips:
        bands[rows, :, :3] = space.from_srgb(linear)
    return bands


def _codes(strips: Strips, like: Photo, space: gamut.Gamut, ending: str) -> np.ndarray:
    dtype = np.uint16 if ending in DEEP and like.pixels.dtype != np.uint8 else np.uint8
    bands = _canvas(like, dtype, True)
    for rows, linear in strips:
        bands[rows, :, :3] = space.encoded(space.from_srgb(linear), dtype)
    return bands


def _write_heic(path: Path, codes: np.ndarray, profile: bytes) -> None:
    import pillow_heif

    mode = "RGBA"[: codes.shape[2]] + (";16" if codes.dtype == np.uint16 else "")
    settings = {"quality": 90, "icc_profile": profile, "enc_params": {"preset": "veryfast"}}
    pillow_heif.encode(mode, (codes.shape[1], len(codes)), codes.tobytes(), path, **settings)


def _write_by_libvips(path: Path, bands: np.ndarray, profile: bytes, ending: str) -> None:
    kind = {"uint8": "srgb", "uint16": "rgb16", "float32": "scrgb"}[bands.dtype.name]
    image = pyvips.Image.new_from_array(bands, interpretation=kind)
    image.set_type(pyvips.GValue.blob_type, "icc-profile-data", profile)
    options = OPTIONS[ending] | {"keep": "icc", "background": 255}
    if ending == ".avif" and bands.dtype == np.uint8:
        options["bitdepth"] = 8
    path.write_bytes(image.write_to_buffer(ending, **options))


def _write(path: Path, strips: Strips, like: Photo) -> None:
    ending, own = SAME.get(path.suffix, path.suffix), like.gamut
    if ending == ".exr":
        bands = _floats(strips, like, own if own.chromaticities else gamut.SRGB)
        if bands.shape[2] == 4:
            bands[..., :3] *= bands[..., 3:]
        return write_exr(path, {"RGBA"[: bands.shape[2]]: bands}, own.chromaticities)
    if ending == ".hdr":
        import cv2

        bgr = _floats(strips, like, gamut.SRGB)[..., 2::-1].clip(0)
        path.write_bytes(cv2.imencode(".hdr", bgr)[1].tobytes())
        return None
    if ending == ".tif" and like.is_hdr:
        bands = _floats(strips, like, own if own.profile else gamut.SRGB)
        return _write_by_libvips(path, bands, own.profile or gamut.linear_srgb(), ending)
    if like.is_hdr:  # whose own space has no curve to show it by
        is_wide = own.srgb_from_own is not None
        own = (gamut.of_profile(gamut.built_in("p3")) if is_wide else None) or gamut.SRGB
    codes, profile = _codes(strips, like, own, ending), own.profile or gamut.built_in("srgb")
    if ending == ".heic":
        return _write_heic(path, codes, profile)
    return _write_by_libvips(path, codes, profile, ending)


def write_picture(path: Path, like: Photo, strips: Strips | None = None) -> None:
    """By the name's ending. Without `strips`, it is the photo itself that is written."""
    check_writable(path)
    if strips is None:
        strips = [(slice(None), like.unclipped()[0].permute(1, 2, 0))]
    with atomic(path) as draft, torch.no_grad():
        try:
            _write(draft, strips, like)
        except (pyvips.Error, RuntimeError) as error:
            detail = getattr(error, "detail", str(error))
            raise ValueError(f"cannot write {path}: {' '.join(detail.split())}") from error
