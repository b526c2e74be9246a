"""The one image reader. Photos come out upright, at their own bit depth and in their own gamut."""

import io
import math
import os
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyvips
import torch
from PIL import Image

from unilight import exr, gamut, tone
from unilight.formats import MAX_FILE_BYTES, NAMES, RAW, check_size
from unilight.photo import Photo, array_of, finite

# Named, so that none of libvips's other loaders is ever given a stranger's file.
LOADERS = {
    rb"\xff\xd8": "jpegload_buffer",
    rb"\x89PNG": "pngload_buffer",
    rb"II[*+]\0|MM\0[*+]": "tiffload_buffer",
    rb"RIFF....WEBP": "webpload_buffer",
    rb"GIF8": "gifload_buffer",
    rb"....ftyp": "heifload_buffer",
}
FULL_FRAME_DIAGONAL_MM = math.hypot(36, 24)
BT_2020, DISPLAY_P3, PQ, HLG = 9, 12, 16, 18  # ITU-T H.273's codes
Source = str | os.PathLike[str] | Image.Image | np.ndarray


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


def _read_radiance(data: bytes, name: object) -> Photo:
    import cv2  # libvips's wheels leave this format out

    size = re.search(rb"\n-Y (\d{1,9}) \+X (\d{1,9})\n", data[:10_000])
    if size:
        check_size(int(size[1]), int(size[2]), name)
    bgr = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED) if size else None
    if bgr is None:
        raise ValueError(f"cannot read {name}: the HDR file is damaged, or not stored top down")
    return Photo.of(finite(bgr[..., ::-1]))


def _read_raw(data: bytes, name: object, enough: int | None) -> Photo:
    """Developed with the camera's white balance, in 16-bit Display P3."""
    import rawpy

    try:
        with rawpy.imread(io.BytesIO(data)) as raw:
            check_size(raw.sizes.height, raw.sizes.width, name)
            codes = raw.postprocess(
                use_camera_wb=True,
                output_color=rawpy.ColorSpace.P3D65,
                output_bps=16,
                gamma=(2.4, 12.92),
                auto_bright_thr=0.001,
                half_size=bool(enough and min(raw.sizes.height, raw.sizes.width) > 2 * enough),
            )
    except rawpy.LibRawError:
        raise ValueError(f"cannot read {name}: it is damaged, or from an unknown camera") from None
    return Photo.of(codes, gamut=gamut.of_profile(gamut.built_in("p3")) or gamut.SRGB)


def _with_hevc(image: pyvips.Image, data: bytes) -> pyvips.Image:
    """libvips's wheels read a HEIC file's header, and have no codec for its pixels."""
    import pillow_heif

    codes = np.asarray(pillow_heif.open_heif(data, convert_hdr_to_8bit=False))
    codes = codes.reshape(*codes.shape[:2], -1)
    if codes.dtype == np.uint16:  # which come shifted up, so that white falls short
        codes = codes | codes >> image.get("bits-per-sample")
    kinds = [["b-w", "srgb"], ["grey16", "rgb16"]]
    kind = kinds[codes.dtype == np.uint16][codes.shape[2] > 2]
    decoded = pyvips.Image.new_from_array(codes, interpretation=kind)
    for field in {"icc-profile-data", "exif-ifd2-FocalLengthIn35mmFilm"} & {*image.get_fields()}:
        decoded.set_type(image.get_typeof(field), field, image.get(field))
    return decoded


def _as_coded(photo: Photo, data: bytes) -> Photo:
    """A HEIC or AVIF file without a profile names its colours by numbers, which libvips skips."""
    box = re.search(rb"colrnclx\0(.)\0(.)", data[:100_000], re.DOTALL)
    primaries, transfer = (box[1][0], box[2][0]) if box else (0, 0)
    own = {DISPLAY_P3: gamut.of_profile(gamut.built_in("p3"))}.get(primaries) or gamut.SRGB
    if primaries != BT_2020 and transfer not in (PQ, HLG):
        return replace(photo, gamut=own)
    signal = torch.linspace(0, 1, np.iinfo(photo.pixels.dtype).max + 1)
    decode = {PQ: tone.linear_from_pq, HLG: tone.linear_from_hlg}.get(transfer, tone.decode)
    own = gamut.of_chromaticities(gamut.REC_2020) if primaries == BT_2020 else own
    return Photo(decode(signal).numpy()[photo.pixels], photo.opacity(), photo.fov_degrees, own)


def _photo_of(image: pyvips.Image) -> Photo:
    has_profile = bool(image.get_typeof("icc-profile-data"))
    try:
        own = gamut.of_profile(image.get("icc-profile-data")) if has_profile else None
    except OSError:
        own, has_profile = None, False  # as viewers take a broken profile
    fov, deep = _exif_fov(image), image.format == "ushort"
    if image.format in ("float", "double") and image.interpretation not in ("lab", "cmyk"):
        bands = finite(array_of(image.autorot())[..., :4])
        return Photo.of(bands, fov, own if own and image.bands > 2 else gamut.SRGB)
    if has_profile and (not own or image.bands < 3):
        image, own = image.icc_transform("srgb", depth=16 if deep else 8), None
    upright = image.colourspace("rgb16" if deep else "srgb").autorot()
    return Photo.of(array_of(upright)[..., :4], fov, own or gamut.SRGB)


def _decode(data: bytes, name: object, enough: int | None = None) -> Photo:
    if data.startswith(exr.MAGIC):
        return exr.read_exr(data, name)
    if data.startswith(b"#?"):
        return _read_radiance(data, name)
    loaders = [each for magic, each in LOADERS.items() if re.match(magic, data, re.DOTALL)]
    unreadable = f"cannot read {name}: it is cut short, damaged, or not a {NAMES} picture"
    if not loaders:
        raise ValueError(unreadable)
    load, is_heif = getattr(pyvips.Image, loaders[0]), loaders[0].startswith("heif")
    try:
        image = load(data, fail_on="truncated")
        check_size(image.height, image.width, name)
        if enough and loaders[0].startswith("jpeg"):
            excess = min(image.width, image.height) // enough
            image = load(
                data, fail_on="truncated", shrink=2 ** min(max(excess.bit_length() - 1, 0), 3)
            )
        is_hevc = is_heif and image.get("heif-compression") == "hevc"
    except pyvips.Error as error:
        raise ValueError(unreadable) from error
    try:
        photo = _photo_of(_with_hevc(image, data) if is_hevc else image)
    except (pyvips.Error, ValueError, EOFError, RuntimeError) as error:
        raise ValueError(unreadable) from error
    return _as_coded(photo, data) if is_heif and not image.get_typeof("icc-profile-data") else photo


def _from_array(array: np.ndarray) -> Photo:
    pixels = array[..., None] if array.ndim == 2 else array
    if pixels.ndim != 3 or not 1 <= pixels.shape[2] <= 4:
        raise ValueError(
            f"a photo array must be height x width, with 1 to 4 channels last, not {array.shape}"
        )
    check_size(pixels.shape[0], pixels.shape[1], "the array")
    if pixels.dtype.kind == "f":
        if not np.isfinite(pixels).all():
            raise ValueError("the photo array holds NaN or infinite values")
        return Photo.of(pixels.astype(np.float32).clip(0))
    if pixels.dtype not in (np.uint8, np.uint16):
        raise ValueError(f"a photo array must be uint8, uint16 or linear floats, not {array.dtype}")
    return Photo.of(pixels.copy())


def _from_pil(image: Image.Image) -> Photo:
    """Through a file in memory, so that rotation and profiles work as they do for a path."""
    check_size(image.height, image.width, "the image")
    file, kind = io.BytesIO(), "TIFF" if image.mode in ("CMYK", "LAB", "YCbCr", "F") else "PNG"
    profile = image.info.get("icc_profile")
    image.save(file, kind, compress_level=0, exif=image.getexif(), icc_profile=profile)
    return _decode(file.getvalue(), "the image")


def read_photo(source: Source | bytes, enough: int | None = None) -> Photo:
    """From a path, a file's bytes, a PIL image or an array. Float arrays are linear light.

    A JPEG or raw file may come smaller, which is much quicker, with `enough` pixels on each side.
    """
    if isinstance(source, bytes):
        return _decode(source, "the image")
    if isinstance(source, np.ndarray):
        return _from_array(source)
    if isinstance(source, Image.Image):
        return _from_pil(source)
    path = Path(source)
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{source} has over {MAX_FILE_BYTES:,} bytes, which is the limit")
    # Most raw files are TIFFs that hold a thumbnail, so only their name tells.
    return (_read_raw if path.suffix.lower() in RAW else _decode)(path.read_bytes(), source, enough)
