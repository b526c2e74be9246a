"""Which pixels are sky or far scenery, and so take no added light."""

import torch
from scipy.ndimage import binary_propagation, label
from torch import Tensor

from relight.filters import blurred, dilated, filled, grey

SMOOTH = 0.06  # the most that sky changes across three pixels, in the root of linear values


def sky_as_read(logit: Tensor) -> Tensor:
    return (2 * logit.sigmoid() - 0.5).clamp(0, 1)


def open_sky(far: Tensor, photo: Tensor) -> Tensor:
    """One photo's `far` without its trees, hills and buildings, on the CPU.

    Sky is a smooth patch that is among the brightest, or large and of a sky's colour. It takes in
    what adjoins it and is no darker, such as clouds.
    """
    is_far, root = far > 0.5, photo.clamp(max=1).sqrt()
    change = (dilated(root, 1) + dilated(-root, 1)).amax(1, keepdim=True)
    patches = torch.from_numpy(label((is_far & (change < SMOOTH))[0, 0].numpy())[0]).long()
    sums = torch.stack([patches.flatten().bincount(plane.flatten()) for plane in root[0]])
    area = patches.flatten().bincount()
    red, green, blue = sums / area.clamp(min=1)
    level = (red + green + blue) / 3 / grey(root)[is_far].quantile(0.95)
    is_airy = (blue > 1.1 * green) | ((level > 0.55) & (blue.maximum(red) > 0.97 * green))
    chosen = ((level > 0.85) & (area > 12)) | (is_airy & (area > 0.15 * is_far.sum()))
    seeds = (chosen[patches] & (patches > 0))[None, None]
    near = filled(grey(root), seeds.float())
    possible = seeds | ((far > 0) & (grey(root) > 0.88 * near))
    joined = torch.from_numpy(binary_propagation(seeds.numpy(), mask=possible.numpy()))
    around = blurred(joined.float(), 1)
    return far * ((around > 0.4) | (blurred(around, 2, 4) > 0.75))  # which closes specks
