"""What in a user's photo is sky or far scenery.

The decoder's judgement wavers over a lawn or a view through a window, and a light would show that
as patches. So like things vote, and the outline is then drawn along the photo's own edges.
"""

import torch
import torch.nn.functional as F
from scipy.ndimage import label
from torch import Tensor

from relight.decoder import Reading
from relight.filters import blurred, guided_blurred, ramp
from relight.geometry import dot
from relight.graph_cut import cheapest_region
from relight.layers import frame_grid
from relight.surfaces import Surfaces, materials
from relight.tidying import SURE_SKY

LIKE_COLOUR = 0.12  # in log RGB
DEPTH_STEP = 0.06  # in relief, between neighbours
VOTE = 0.8  # how far a pixel's logit gives way to its surface's
LEAN, GROUND = 2.0, 3.0  # logits: toward sky, and away from it on ground that is not far
OUTLINE_COST = 60.0  # in logits, for each pixel of an outline that follows no edge
SUPPORT = 400.0  # the least sum of logits over a piece
STEP = (0.3, 0.6)  # in farness: where an outline begins to be sharp, and is in full
SURE_LOGIT = 3.5
SURE_PIXELS = 17  # the side of a square that must be sure on average


def _grown(logit: Tensor, photo: Tensor) -> Tensor:
    """Sky is read short of an outline, which would leave a lit rim. It spreads over its colour."""
    weight, guide = (logit - 2).sigmoid() + 0.02, (photo + 0.003).log() / LIKE_COLOUR
    sums = torch.cat([logit * weight, weight], 1)
    for spacing in (1, 2, 4, 6):
        sums = guided_blurred(sums, guide, spacing)
    return logit.lerp(logit.maximum(sums[:, :1] / sums[:, 1:]), ramp(logit, -9, -6))


def _parting_cost(colour: Tensor, relief: Tensor, axis: int) -> Tensor:
    """Low across a change of colour that stands out from the texture, and half at a depth step."""
    change = colour.diff(dim=axis)
    contrast = dot(change, change)
    edge = contrast / (LIKE_COLOUR**2 + 0.3 * blurred(contrast, 1, 2, 4))
    step = (relief.clamp(max=2).diff(dim=axis) / DEPTH_STEP).square()
    return OUTLINE_COST * (0.03 + (1 + edge) ** -2) * (1 + (1 + step) ** -2) / 2


def _upheld(region: Tensor, logit: Tensor) -> Tensor:
    """Without pieces that have little in their favour, which would be unlit blotches."""
    pieces = torch.from_numpy(label(region.cpu().numpy())[0]).to(region.device, torch.long)
    support = pieces.flatten().bincount(logit.flatten())
    return (region & (support[pieces] > SUPPORT)).float()


def _faded(region: Tensor, farness: Tensor) -> Tensor:
    """Light fades across an outline whose sides are about equally far, as in foliage."""
    planes = torch.cat([region, region * farness, farness], 1)
    share, inside, both = blurred(planes, 1, 2, 4, 8).split(1, 1)
    step = (inside - share * both + 0.01 * STEP[1]) / (share * (1 - share) + 0.01)
    return torch.lerp(ramp(blurred(share, 8), 0.05, 0.95), region, ramp(step, *STEP))


def far_scenery(reading: Reading, photo: Tensor, features: Tensor) -> Tensor:
    """From 0 to 1 for each pixel of one photo. A photo with no sure patch of it has none."""
    own = _grown(reading.sky_logit.clamp(-SURE_SKY, SURE_SKY), photo)
    around = F.avg_pool2d(own, SURE_PIXELS, 1, SURE_PIXELS // 2, count_include_pad=False)
    if around.max() < SURE_LOGIT:
        return torch.zeros_like(own)
    colour, relief = (photo + 0.01).log(), reading.relief
    surfaces = Surfaces(
        frame_grid(photo)[None],
        materials(features, photo) / 0.35,
        colour / 0.6,
        relief.clamp(max=2.5) / 0.5,
    )
    ground = ramp(reading.normals[:, 1:2], 0.6, 0.9) * ramp(relief, 2.5, 1.5)
    logit = torch.lerp(own, surfaces.mean(own), VOTE) + LEAN - GROUND * ground
    costs = (_parting_cost(colour, relief, axis) for axis in (3, 2))
    region = cheapest_region(logit.clamp(-4, 4), *costs)
    return _faded(_upheld(region, logit), relief.clamp(max=2.5) + own / 8)
