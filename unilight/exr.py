"""OpenEXR files."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR

from unilight.formats import check_size
from unilight.gamut import REC_709, Chromaticities, of_chromaticities
from unilight.photo import Photo, finite

MAGIC = b"v/1\x01"
MAX_VALUES = 1_500_000_000  # in all its parts and channels, which are decoded together


def _shape(window: Any) -> tuple[int, int]:
    width, height = (window[1].astype(np.int64) - window[0] + 1).tolist()
    return height, width


def _picture_channels(header: dict[str, Any]) -> list[str]:
    """Plain RGB, a renderer's combined pass, or luminance; then any alpha."""
    names = [channel.name for channel in header["channels"]]
    layers = ["", *(name[:-1] for name in names if name.endswith("Combined.R"))]
    for layer, bands in [*((layer, "RGB") for layer in layers), ("", "Y")]:
        if all(layer + band in names for band in bands) and "RY" not in names:
            return [layer + band for band in bands + "A" if layer + band in names]
    return []


def _framed(bands: np.ndarray, header: dict[str, Any]) -> np.ndarray:
    """The display window is the picture. The data may stop short of it, or overrun it."""
    shown = header["displayWindow"]
    if np.array_equal(header["dataWindow"], shown):
        return bands
    frame = np.zeros((*_shape(shown), bands.shape[2]), bands.dtype)
    x, y = (header["dataWindow"][0].astype(np.int64) - shown[0]).tolist()
    into, rest = frame[max(y, 0) :, max(x, 0) :], bands[max(-y, 0) :, max(-x, 0) :]
    rows, columns = np.minimum(into.shape[:2], rest.shape[:2])
    into[:rows, :columns] = rest[:rows, :columns]
    return frame


def read_exr(data: bytes, name: object) -> Photo:
    try:
        outline = OpenEXR.File(io.BytesIO(data), header_only=True)
        headers = [part.header for part in outline.parts]
        for header in headers:
            check_size(*_shape(header["dataWindow"]), name)
            check_size(*_shape(header["displayWindow"]), name)
        values = sum(
            np.prod(_shape(each["dataWindow"])) * len(each["channels"]) for each in headers
        )
        if values > MAX_VALUES:
            raise ValueError(f"{name} holds over {MAX_VALUES:,} values in its channels")
        pictures = [
            (n, names) for n, each in enumerate(headers) if (names := _picture_channels(each))
        ]
        if headers and not pictures:
            raise ValueError(
                f"cannot read {name}: it needs R, G and B channels, or Y alone. "
                "Luminance-chroma EXR files are not read"
            )
        part, names = pictures[0]
        channels = OpenEXR.File(io.BytesIO(data), separate_channels=True).parts[part].channels
        bands = finite(np.dstack([channels[each].pixels for each in names]))
    except RuntimeError, IndexError, KeyError:
        raise ValueError(f"cannot read {name}: the EXR file is damaged") from None
    bands = _framed(bands, headers[part])
    if len(names) % 2 == 0:
        alpha = np.minimum(bands[..., -1:], 1, out=bands[..., -1:])
        bands[..., :-1] /= np.where(alpha > 0, alpha, 1)
    return Photo.of(bands, gamut=of_chromaticities(headers[part].get("chromaticities", REC_709)))


def write_exr(
    path: Path, channels: dict[str, np.ndarray], chromaticities: Chromaticities | None = None
) -> None:
    """A channel is H x W, or H x W x bands under a name such as "RGB"."""
    header = {"compression": OpenEXR.ZIP_COMPRESSION, "chromaticities": chromaticities or REC_709}
    planes = {name: np.ascontiguousarray(plane) for name, plane in channels.items()}
    try:
        with path.open("wb") as file:
            OpenEXR.File(header, planes).write(file)
    except RuntimeError as error:
        raise OSError(f"cannot write the EXR file: {error}") from None
