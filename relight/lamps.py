"""Reading a lamp from its mask: where its bulbs are, where they point, and whether they are lit."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor

from relight.filters import blurred, dilated, grey
from relight.geometry import Geometry
from relight.mouth import Mouth

MAX_BULBS = 4
MAX_SUGGESTIONS = 6
GLOWING = 0.55  # the least linear value of a lit lamp; the photo's white is 2
DEEPEST = 4.0  # a lamp against the sky is no further than this, in the subject's depths


@dataclass(frozen=True)
class Bulb:
    position: tuple[float, float, float]
    radius: float  # of the whole head
    aim: tuple[float, float, float]
    centre_pixels: tuple[float, float]  # x, y
    radius_pixels: float
    mouth: Mouth | None  # a sign or a string of bulbs has none, and glows all over


def _is_compact(pixels: np.ndarray) -> bool:
    """Whether they fill the ellipse of their own spread."""
    spread = np.cov(pixels.T, bias=True) + np.eye(2) / 12
    return bool(len(pixels) > 0.8 * 4 * np.pi * np.sqrt(np.linalg.det(spread)))


def _ring(inside: Tensor) -> Tensor:
    """The surroundings of a 1 x 1 x H x W mask, clear of its blurred edge."""
    near = dilated(inside.float(), 1, 1)
    return dilated(near, 1, 2, 3) > near


def surroundings(picture: Tensor, mask: Tensor, quantile: float = 0.5) -> Tensor:
    """A quantile of each channel around the mask, as 1 x C x 1 x 1."""
    ring = _ring(mask > 0.5)[0, 0]
    around = picture[0][:, ring] if ring.any() else picture[0].flatten(1)
    return around.quantile(quantile, 1)[None, :, None, None]


def is_lit(photo: Tensor, mask: Tensor) -> bool:
    """Whether part of the lamp is clipped, or far brighter than the rest of the photo."""
    brightness = photo.amax(1, keepdim=True)
    bright, peak = brightness[mask > 0.5].quantile(photo.new_tensor([0.93, 0.985])).tolist()
    around = float(surroundings(brightness, mask, 0.75))
    outshines = peak > max(GLOWING, 2 * around, 6 * float(brightness.median()))
    return outshines or bright > max(1.7, min(1.3 * around, 1.95))


def _aim(offsets: np.ndarray) -> tuple[float, float, float]:
    """A shade opens at its wide end, so its outline is skewed the other way. Most point down."""
    angles = np.radians(np.linspace(-50, 50, 21))
    along = offsets @ np.stack([np.sin(angles), np.cos(angles)])  # pixels: x right, y down
    skew = -(along**3).mean(0) / ((along**2).mean(0) + 1) ** 1.5
    best = np.argmax(skew - 0.1 * np.abs(angles))
    return float(np.sin(angles[best])), -float(np.cos(angles[best])), 0.0


def _bulb(geometry: Geometry, piece: Tensor) -> Bulb:
    pixels = piece[0, 0].nonzero().flip(1).cpu().numpy() + 0.5
    centre, radius_pixels = pixels.mean(0), float(np.sqrt(len(pixels) / np.pi))
    size = np.array(piece.shape[:1:-1])
    camera_z, extent = float(geometry.camera_z), geometry.extent.flatten().cpu().numpy()
    # The decoder often loses a small lamp in the wall behind it, which the lamp must clear.
    radius_at_subject = 2 * radius_pixels / float(size.max())
    behind = float(surroundings(geometry.depth, piece))
    depth = min(
        float(geometry.depth[piece].median()),
        behind / (1 + (1.5 * radius_at_subject + 0.08) / camera_z),
        DEEPEST,
    )
    x, y = ((2 * centre / size - 1) * extent * depth).tolist()
    aim = _aim(pixels - centre)
    return Bulb(
        (x, -y, camera_z * (1 - depth)),
        radius_at_subject * depth,
        aim,
        tuple(centre.tolist()),
        radius_pixels,
        Mouth.of(pixels, (aim[0], -aim[1])) if _is_compact(pixels) else None,
    )


def bulbs_of(geometry: Geometry, mask: Tensor) -> list[Bulb]:
    """One for each large piece of one photo's mask. Pieces that nearly touch count as one."""
    inside = mask > 0.5
    numbered, _ = ndimage.label(dilated(inside.float(), 1, 1)[0, 0].cpu().numpy())
    pieces = torch.from_numpy(numbered).to(mask.device) * inside
    areas, numbers = pieces.flatten().bincount()[1:].sort(descending=True)
    large = numbers[areas >= 0.04 * areas[0]][:MAX_BULBS]
    return [_bulb(geometry, pieces == number + 1) for number in large.tolist()]


def _compact_patches(bright: np.ndarray) -> Iterator[np.ndarray]:
    """The pixels of each patch that fills its outline, as lamps do and glints do not."""
    patches = ndimage.label(ndimage.binary_dilation(bright, iterations=2))[0] * bright
    for where in ndimage.value_indices(patches, ignore_value=0).values():
        pixels = np.stack(where, 1)
        if 6 <= len(pixels) < 0.03 * bright.size and _is_compact(pixels):
            yield pixels


def lit_spots(photo: Tensor) -> list[tuple[float, float]]:
    """Patches as bright as anything in the photo and far above the rest, as (u, v)."""
    light, peak = grey(photo)[0, 0].cpu().numpy(), float(blurred(grey(photo), 1).max())
    taken, found = np.zeros(light.shape, bool), []
    typical, high = np.quantile(light, [0.5, 0.9])
    for share, lead in ((0.35, 10), (0.72, 5)):  # a whole shade, and then a bulb within its glare
        for pixels in _compact_patches(
            light > max(GLOWING, share * peak, 1.9 * high, lead * typical)
        ):
            rows, columns = pixels.T
            if light[rows, columns].max() > 0.72 * peak and not taken[rows, columns].any():
                taken[rows, columns] = True
                middle = pixels[np.linalg.norm(pixels - pixels.mean(0), axis=1).argmin()]
                v, u = ((middle + 0.5) / light.shape).tolist()
                found.append((len(pixels), (u, v)))
    return [spot for _, spot in sorted(found, reverse=True)[:MAX_SUGGESTIONS]]
