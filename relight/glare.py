"""The photo's own highlights, which wash the colour out of the paint under them."""

from dataclasses import replace

import torch

from relight.filters import blurred, dilated, grey, surface_blurred
from relight.geometry import Geometry

PALEST = 0.9  # the most that a highlight's colour moves toward its surroundings'


def without_glare(geometry: Geometry) -> Geometry:
    """Where the light is read as far above that on the same surface, pale paint takes its hue.

    White paint is spared, since it is read as bright paint under ordinary light.
    """
    photo, level = geometry.photo + 0.002, grey(geometry.shading).log()
    chroma, paint = photo / grey(photo), grey(geometry.albedo)
    bright = (photo.amin(1, keepdim=True) / 0.3 - 0.25).clamp(0, 1)
    weight, relief = (1.01 - bright).square(), geometry.camera_z * geometry.depth.log()
    sums = torch.cat([chroma, level, torch.ones_like(level)], 1) * weight
    for spacing in (1, 2, 4, 8, 12):
        sums = surface_blurred(sums, relief, spacing, (paint + 0.01).log() / 0.6)
    around, usual = (sums[:, :4] / sums[:, 4:]).split([3, 1], 1)
    excess = ((level - usual - 0.2) / 0.4).clamp(0, 1) * (4 - 5 * paint).clamp(0, 1)
    paler = (4 * (chroma.amin(1, keepdim=True) - around.amin(1, keepdim=True))).clamp(0, 1)
    vivid = (2.5 - 4 * around.amin(1, keepdim=True)).clamp(0, 1)  # skin is not, which spares teeth
    clipped = (2 * dilated(photo.amax(1, keepdim=True), 1) - 2).clamp(0, 1)
    washed = blurred(excess * paler * vivid * clipped * (3 * bright).clamp(max=1), 1)
    wanted = torch.lerp(chroma, around, PALEST * washed)
    return replace(geometry, shading=geometry.shading * chroma / wanted)
