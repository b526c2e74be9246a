"""The four ways to give a light, each checked and brought to its encoder's size."""

from typing import Literal, get_args

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from unilight import tone
from unilight.images import Source, read_photo
from unilight.photo import Photo, finite
from unilight.sphere import mean_radiance

Modality = Literal["text", "image", "envmap", "irradiance"]
MODALITIES: tuple[Modality, ...] = get_args(Modality)
PICTURES = MODALITIES[1:]
MAP_LEVEL = 0.25
ENOUGH_PIXELS = 360  # on a photo's short side


def is_two_to_one(photo: Photo) -> bool:
    height, width = photo.pixels.shape[:2]
    return abs(width - 2 * height) <= max(1, 0.005 * width)


def read_picture(modality: Modality, source: Source | bytes) -> Photo:
    if isinstance(source, np.ndarray) and source.dtype.kind == "f":
        source = finite(source)
    photo = read_photo(source, ENOUGH_PIXELS)
    if modality == "envmap" and not is_two_to_one(photo):
        height, width = photo.pixels.shape[:2]
        raise ValueError(
            f"the map is {width} x {height}: it must be equirectangular, twice as wide as high"
        )
    if modality == "envmap" and not photo.pixels.any():
        raise ValueError("the map is black: it holds no light")
    return photo


def sized(linear: Tensor, size: tuple[int, int]) -> Tensor:
    return F.interpolate(linear, size, mode="bilinear", antialias=True)


def picture_of(modality: Modality, photo: Photo, size: tuple[int, int]) -> Tensor:
    """1 x 3 x H x W linear values, squeezed to `size` whatever the photo's shape."""
    # Floats are shrunk in one linear step, since a filter with negative lobes would ring at a sun.
    linear = sized((photo if photo.is_hdr else photo.within(4 * max(size))).linear(), size)
    return scaled(modality, linear) if photo.is_hdr or modality != "image" else linear


def scaled(modality: Modality, linear: Tensor) -> Tensor:
    """Without the overall brightness, which radiance in unknown units cannot tell."""
    linear = linear / linear.amax((1, 2, 3), keepdim=True).clamp(min=1e-30)
    if modality == "envmap":
        return linear * MAP_LEVEL / (mean_radiance(linear) + 1e-30)
    return tone.auto_exposed(linear).clamp(max=tone.WHITE if modality == "image" else 100)


def display_of(modality: Modality, linear: Tensor) -> Tensor:
    """What a backbone, or a person, is shown."""
    if modality == "image":
        return tone.encode(linear)
    return tone.reinhard(tone.auto_exposed(linear))


def without_range(maps: Tensor) -> Tensor:
    """As an 8-bit panorama holds them."""
    return scaled("envmap", torch.clamp(tone.auto_exposed(maps), max=tone.WHITE))
