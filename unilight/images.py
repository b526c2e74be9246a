"""The one image reader and writer. Photos come out upright, in sRGB, at their own bit depth."""

import io
import math
import os
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import OpenEXR
import pyvips
import torch
from PIL import Image
from torch import Tensor

from unilight import tone
from unilight.files import atomic

MAX_PIXELS = 140_000_000  # a 16k panorama fits
EXR_MAGIC, HDR_MAGIC, JPEG_MAGIC = b"v/1\x01", b"#?", b"\xff\xd8"
FULL_FRAME_DIAGONAL_MM = math.hypot(36, 24)
SAVE_OPTIONS: dict[str, dict[str, object]] = {
    ".jpg": {"Q": 95, "background": 255},
    ".jpeg": {"Q": 95, "background": 255},
    ".png": {"compression": 3},
    ".webp": {"Q": 95},
}
WRITABLE = (*SAVE_OPTIONS, ".exr")
Source = str | os.PathLike[str] | Image.Image | np.ndarray


@cache
def _linear_of_codes(dtype: np.dtype) -> np.ndarray:
    top = np.iinfo(dtype).max
    return tone.decode(torch.arange(top + 1, dtype=torch.float64) / top).float().numpy()


@dataclass(frozen=True, eq=False)
class Photo:
    pixels: np.ndarray  # H x W x 3: uint8 or uint16 display codes, or float32 linear light
    alpha: np.ndarray | None = None  # H x W x 1, in the pixels' type
    fov_degrees: float | None = None  # across the long side, where EXIF gives it

    @property
    def is_hdr(self) -> bool:
        return self.pixels.dtype == np.float32

    def linear(self, rows: slice = slice(None)) -> Tensor:
        """1 x 3 x rows x W."""
        planes = np.moveaxis(self.pixels[rows], 2, 0)
        linear = (
            planes.copy()
            if planes.dtype == np.float32
            else _linear_of_codes(planes.dtype).take(planes)
        )
        return torch.from_numpy(linear)[None]

    def within(self, long_side: int) -> "Photo":
        """This photo, shrunk if it is longer than `long_side`."""
        height, width = self.pixels.shape[:2]
        scale = long_side / max(height, width)
        if scale >= 1:
            return self
        across, down = (max(1, round(side * scale)) / side for side in (width, height))
        pixels, alpha = (
            None
            if plane is None
            else _array(
                pyvips.Image.new_from_array(plane).resize(across, vscale=down, kernel="cubic")
            ).clip(0)
            for plane in (self.pixels, self.alpha)
        )
        assert pixels is not None
        return Photo(pixels, alpha, self.fov_degrees)


def _array(image: pyvips.Image) -> np.ndarray:
    return image.numpy().reshape(image.height, image.width, image.bands)


def _check_size(height: int, width: int, name: object) -> None:
    if not 0 < height * width <= MAX_PIXELS:
        raise ValueError(f"{name} is {width} x {height}: it must have 1 to {MAX_PIXELS:,} pixels")


def _split(pixels: np.ndarray, fov_degrees: float | None = None) -> Photo:
    color, alpha = (
        (pixels, None) if pixels.shape[2] % 2 else (pixels[..., :-1], pixels[..., -1:].copy())
    )
    return Photo(
        np.ascontiguousarray(np.broadcast_to(color, (*color.shape[:2], 3))), alpha, fov_degrees
    )


def _exif_fov(image: pyvips.Image) -> float | None:
    field = "exif-ifd2-FocalLengthIn35mmFilm"
    focal_mm = image.get(field).split()[0] if image.get_typeof(field) else ""
    if not focal_mm.isdigit() or not int(focal_mm):
        return None
    long_side_mm = (
        FULL_FRAME_DIAGONAL_MM
        * max(image.width, image.height)
        / math.hypot(image.width, image.height)
    )
    return math.degrees(2 * math.atan(long_side_mm / 2 / int(focal_mm)))


def finite(linear: np.ndarray) -> np.ndarray:
    """Negative and NaN values become 0. An infinite one overflowed, so it ties the brightest."""
    top = np.max(linear, where=np.isfinite(linear), initial=0)
    return np.nan_to_num(linear, posinf=top, neginf=0).clip(0, 1e30).astype(np.float32, copy=False)


def _decode_exr(data: bytes, name: object) -> Photo:
    try:
        first, last = OpenEXR.File(io.BytesIO(data), header_only=True).header()["dataWindow"]
        width, height = (last.astype(np.int64) - first + 1).tolist()
        _check_size(height, width, name)
        file = OpenEXR.File(io.BytesIO(data), separate_channels=True)
        channels = file.channels() if file.parts else None
    except RuntimeError:
        channels = None
    if channels is None:
        raise ValueError(f"cannot read {name}: the EXR file is damaged")
    order = "Y" if set(channels) <= {"Y", "A"} else "RGB"
    if not set(order) <= set(channels):
        raise ValueError(f"cannot read {name}: it needs R, G and B channels, or Y alone")
    color = finite(np.dstack([channels[each].pixels for each in order]))
    if "A" not in channels:
        return _split(color)
    alpha = finite(channels["A"].pixels)[..., None].clip(max=1)
    return _split(np.dstack([color / np.where(alpha > 0, alpha, 1), alpha]))


def _decode_radiance(data: bytes, name: object) -> Photo:
    import cv2  # libvips's wheels leave this format out

    size = re.search(rb"\n-Y (\d{1,9}) \+X (\d{1,9})\n", data[:10_000])
    if size:
        _check_size(int(size[1]), int(size[2]), name)
    bgr = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED) if size else None
    if bgr is None:
        raise ValueError(f"cannot read {name}: the HDR file is damaged, or not stored top down")
    return _split(finite(bgr[..., ::-1]))


def _decode(data: bytes, name: object, enough: int | None = None) -> Photo:
    if data.startswith(EXR_MAGIC):
        return _decode_exr(data, name)
    if data.startswith(HDR_MAGIC):
        return _decode_radiance(data, name)
    try:
        image = pyvips.Image.new_from_buffer(data, "", fail_on="truncated")
        _check_size(image.height, image.width, name)
        if enough and data.startswith(JPEG_MAGIC):
            excess = min(image.width, image.height) // enough
            shrink = 2 ** min(max(excess.bit_length() - 1, 0), 3)
            image = pyvips.Image.new_from_buffer(data, "", fail_on="truncated", shrink=shrink)
        deep = image.format == "ushort"
        if image.get_typeof("icc-profile-data"):
            image = image.icc_transform("srgb", depth=16 if deep else 8)
        upright = image.colourspace("rgb16" if deep else "srgb").autorot()
        return _split(_array(upright), _exif_fov(image))
    except pyvips.Error as error:
        raise ValueError(
            f"cannot read {name}: it is damaged, or not a JPEG, PNG, WebP, EXR or HDR picture"
        ) from error


def _from_array(array: np.ndarray) -> Photo:
    pixels = array[..., None] if array.ndim == 2 else array
    if pixels.ndim != 3 or not 1 <= pixels.shape[2] <= 4:
        raise ValueError(
            f"a photo array must be height x width, with 1 to 4 channels last, not {array.shape}"
        )
    _check_size(pixels.shape[0], pixels.shape[1], "the array")
    if pixels.dtype.kind == "f":
        if not np.isfinite(pixels).all():
            raise ValueError("the photo array holds NaN or infinite values")
        return _split(pixels.astype(np.float32).clip(0))
    if pixels.dtype not in (np.uint8, np.uint16):
        raise ValueError(f"a photo array must be uint8, uint16 or linear floats, not {array.dtype}")
    return _split(pixels.copy())


def read_photo(source: Source | bytes, enough: int | None = None) -> Photo:
    """From a path, a file's bytes, a PIL image or an array. Float arrays are linear light.

    A JPEG file may come smaller, which is much quicker, but with `enough` pixels on each side.
    """
    if isinstance(source, bytes):
        return _decode(source, "the image")
    if isinstance(source, np.ndarray):
        return _from_array(source)
    if isinstance(source, Image.Image):
        # Through a file in memory, so that rotation and profiles work as they do for a path.
        _check_size(source.height, source.width, "the image")
        file, kind = io.BytesIO(), "TIFF" if source.mode in ("CMYK", "LAB", "YCbCr") else "PNG"
        source.save(
            file,
            kind,
            compress_level=0,
            exif=source.getexif(),
            icc_profile=source.info.get("icc_profile"),
        )
        return _decode(file.getvalue(), "the image")
    return _decode(Path(source).read_bytes(), source, enough)


@cache
def _codes_of_levels() -> Tensor:
    return (255 * tone.encode(torch.linspace(0, tone.WHITE, 2**16))).round().byte()


def display_codes(linear: np.ndarray, dtype: type[np.integer] = np.uint8) -> np.ndarray:
    """Through the tone curve, a strip at a time to bound memory."""
    codes = np.empty(linear.shape, dtype)
    for top in range(0, len(linear), 256):
        strip = torch.from_numpy(linear[top : top + 256])
        if dtype is np.uint8:
            levels = (strip * ((2**16 - 1) / tone.WHITE)).add_(0.5).clamp_(0, 2**16 - 1).int()
            codes[top : top + 256] = (
                _codes_of_levels().index_select(0, levels.flatten()).view(strip.shape)
            )
        else:
            codes[top : top + 256] = (np.iinfo(dtype).max * tone.encode(strip.double())).round()
    return codes


def check_writable(path: Path, endings: tuple[str, ...] = WRITABLE) -> None:
    if path.suffix.lower() not in endings:
        raise ValueError(f"cannot write {path}: its name must end in one of {', '.join(endings)}")


def write_radiance(path: Path, linear: np.ndarray) -> None:
    import cv2

    with atomic(path) as draft:
        draft.write_bytes(cv2.imencode(".hdr", linear[..., ::-1])[1].tobytes())


def write_picture(path: Path, linear: np.ndarray, like: Photo) -> None:
    """Keeps the alpha of `like`, and its 16 bits in a PNG. An EXR holds linear light."""
    check_writable(path)
    suffix, source_type = path.suffix.lower(), like.pixels.dtype
    opacity = (
        like.alpha
        if like.alpha is None or source_type == np.float32
        else like.alpha / np.float32(np.iinfo(source_type).max)
    )
    with atomic(path) as draft:
        if suffix == ".exr":
            planes = (
                {"RGB": linear}
                if opacity is None
                else {"RGBA": np.dstack([linear * opacity, opacity])}
            )
            OpenEXR.File(
                {}, {name: np.ascontiguousarray(plane) for name, plane in planes.items()}
            ).write(str(draft))
            return
        deep = suffix == ".png" and source_type == np.uint16
        codes = display_codes(linear, np.uint16 if deep else np.uint8)
        if opacity is not None:
            codes = np.dstack(
                [
                    codes,
                    (opacity.clip(0, 1) * np.iinfo(codes.dtype).max).round().astype(codes.dtype),
                ]
            )
        image = pyvips.Image.new_from_array(codes, interpretation="rgb16" if deep else "srgb")
        try:
            draft.write_bytes(image.write_to_buffer(suffix, **SAVE_OPTIONS[suffix]))
        except pyvips.Error as error:
            raise ValueError(f"cannot write {path}: {' '.join(error.detail.split())}") from error
