"""A photo's local contrast, which is where fine relief shows."""

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.filters import blurred, grey

SPACINGS = (1, 2, 4)
BANDS = len(SPACINGS)


def contrast_bands(photo: Tensor) -> Tensor:
    """Octaves of log brightness, finest first. They saturate, so that edges do not drown folds."""
    levels = [(grey(photo) + 0.004).log()]
    for spacing in SPACINGS:
        levels.append(blurred(levels[-1], spacing))
    return (-10 * torch.cat(levels, 1).diff(dim=1)).asinh()


def tilt(bands: Tensor, weights: Tensor) -> Tensor:
    """A change to the normals' x and y, from three weights for each band.

    What is brighter leans toward the light, and under even light what is darker lies deeper.
    """
    padded = F.pad(bands, (1, 1, 1, 1), "replicate")
    across = padded[..., 1:-1, :-2] - padded[..., 1:-1, 2:]
    upward = padded[..., 2:, 1:-1] - padded[..., :-2, 1:-1]
    right, up, deep = weights.chunk(3, 1)
    tilts = [right * bands + deep * across, up * bands + deep * upward]
    return torch.stack([part.sum(1) for part in tilts], 1)
