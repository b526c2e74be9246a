"""Which pixels are sky or far scenery, and so take no added light."""

import torch
import torch.nn.functional as F
from scipy.ndimage import binary_propagation
from torch import Tensor

SURE_LOGIT = 3.0
SURE_PIXELS = 17  # the side of a square that must be sure on average


def sky_as_read(logit: Tensor) -> Tensor:
    return (2 * logit.sigmoid() - 0.5).clamp(0, 1)


def sky_of_photo(logit: Tensor) -> Tensor:
    """Only sky that joins a sure patch, since a stray one would be an unlit blotch."""
    sky = sky_as_read(logit)
    around = F.avg_pool2d(logit, SURE_PIXELS, 1, SURE_PIXELS // 2, count_include_pad=False)
    sure, possible = (mask.cpu().numpy() for mask in (around > SURE_LOGIT, sky > 0))
    return sky * torch.from_numpy(binary_propagation(sure, mask=possible)).to(sky.device)
