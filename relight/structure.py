"""A photo's brightness without its texture, which is what a shadow or a highlight looks like."""

import torch
from torch import Tensor

from relight.filters import blurred, grey, guided_blurred

SHAPES = 3
EDGE = 0.3  # in log brightness


def _rolled(image: Tensor, spacings: tuple[int, ...]) -> Tensor:
    """A rolling guidance filter: blur small things away, then win back the edges of large ones."""
    guide = blurred(image, *spacings[:-1])
    for _ in range(2):
        smooth = image
        for spacing in spacings:
            smooth = guided_blurred(smooth, guide / EDGE, spacing)
        guide = smooth
    return guide


@torch.no_grad()
def structure(photo: Tensor) -> Tensor:
    """Log brightness without grain, without small features, and the latter's edges alone."""
    fine = _rolled((grey(photo) + 0.003).log() + 1.5, (1, 2))
    coarse = _rolled(fine, (1, 3, 6))
    return torch.cat([fine, coarse, coarse - blurred(coarse, 1, 2, 4, 8)], 1)
