"""Repairs to a reading, whose small errors a light would show as halos and blotches."""

import torch
from torch import Tensor

from relight.decoder import Reading
from relight.filters import blurred, dilated, guided_blurred, surface_blurred
from relight.geometry import dot, unit

OUTLINE_STEP = 0.25  # in relief, over seven pixels
LIKE_COLOUR = 0.9  # in log RGB, so that a mixed pixel joins the side that gave most of its light
DOUBT = 0.01  # the weight of a pixel near an outline
SURE_SKY = 8.0  # a logit
FLAT = 0.14  # the most that a flat surface's normals seem to wander


def snapped(reading: Reading, photo: Tensor) -> Reading:
    """Outlines are read a little off. Pixels near one join the side that has their colour."""
    relief = reading.relief
    step = dilated(relief, 1, 2) + dilated(-relief, 1, 2)
    near = (step / OUTLINE_STEP - 1).clamp(0, 1)
    weight, guide = DOUBT**near, (photo + 0.003).log() / LIKE_COLOUR
    own = torch.cat([relief, reading.sky_logit.clamp(-SURE_SKY, SURE_SKY)], 1)
    sums = torch.cat([own * weight, weight], 1)
    for spacing in (1, 4, 2, 1):
        sums = guided_blurred(sums, guide, spacing)
    relief, sky_logit = torch.lerp(own, sums[:, :-1] / sums[:, -1:], near).split(1, 1)
    return reading._replace(relief=relief, sky_logit=sky_logit)


def flattened(normals: Tensor, relief: Tensor) -> Tensor:
    """A wall is read with ripples, which grazing light would pick out."""
    smooth = normals
    for spacing in (2, 4, 8, 16):
        smooth = surface_blurred(smooth, relief, spacing, smooth / (2.5 * FLAT))
    wander = blurred(dot(normals - smooth, normals - smooth), 1)
    rough = 1 - dot(smooth, smooth)
    flatness = (2 - (wander + rough).clamp(min=0).sqrt() * 2 / FLAT).clamp(0, 1)
    return unit(torch.lerp(normals, smooth, flatness))
