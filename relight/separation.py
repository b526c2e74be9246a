"""A relit photo as one EXR file with a layer for each light, for compositing."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from relight.compositing import Composite
from relight.geometry import Geometry, unit
from relight.hints import Layer
from relight.upsampling import Canvas
from unilight.exr import write_exr
from unilight.files import atomic
from unilight.formats import check_writable

HALF_MAX = 65504.0


def save_layers(
    path: Path, canvas: Canvas, geometry: Geometry, whole: Composite, parts: dict[str, Layer]
) -> None:
    """`ambient` is what the parts leave of the whole, so the layers add up to the picture."""
    check_writable(path, (".exr",))
    photo, channels = canvas.photo, dict[str, np.ndarray]()

    def put(rows: slice, layer: str, bands: str, values: Tensor) -> None:
        dtype = np.float32 if layer == "depth." else np.float16
        for band, plane in zip(bands, values.clamp(-HALF_MAX, HALF_MAX).unbind(2), strict=True):
            if layer + band not in channels:
                channels[layer + band] = np.empty(photo.pixels.shape[:2], dtype)
            torch.from_numpy(channels[layer + band])[rows] = plane

    fields = [geometry.camera_z * geometry.depth, geometry.normals, geometry.shading]
    for strip in canvas.strips():
        opacity = photo.opacity(strip.rows)
        cover = torch.ones(()) if opacity is None else torch.from_numpy(opacity)
        rest = strip.lit(whole) * cover
        put(strip.rows, "", "RGB", rest)
        if opacity is not None:
            put(strip.rows, "", "A", cover)
        for name, layer in parts.items():
            put(strip.rows, f"{name}.", "RGB", own := strip.lit(Composite(layer)) * cover)
            rest -= own
        put(strip.rows, "ambient.", "RGB", rest)
        depth, normals, shading = strip.found(torch.cat(fields, 1)).split([1, 3, 3], 1)
        maps = {"depth.": depth, "normals.": unit(normals), "irradiance.": shading}
        for name, planes in (maps | {"albedo.": strip.linear / shading}).items():
            bands = {"depth.": "Z", "normals.": "XYZ"}.get(name, "RGB")
            put(strip.rows, name, bands, planes[0].permute(1, 2, 0))
    with atomic(path) as draft:
        write_exr(draft, channels)
