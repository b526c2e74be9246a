"""The colour of deep shadows, which comes from skylight, grading or noise and not from paint."""

from dataclasses import replace

import torch

from relight.filters import grey, surface_blurred
from relight.geometry import Geometry

TRUST = 0.7  # how far a colour may move toward that of its surroundings


def without_casts(geometry: Geometry) -> Geometry:
    """Such casts become part of the shading, so that a new light does not show them as paint."""
    photo, level = geometry.photo + 0.002, grey(geometry.shading).log()
    typical = level.flatten(1).quantile(0.6, 1)[:, None, None, None]
    shaded = ((typical - level - 0.7) / 1.2).clamp(0, 1)
    chroma, weight = photo / grey(photo), (1.02 - shaded).square()
    sums = torch.cat([chroma * weight, weight], 1)
    relief = geometry.camera_z * geometry.depth.log()
    paint = grey(geometry.albedo + 0.01).log() / 0.7
    for spacing in (2, 4, 8, 16):
        sums = surface_blurred(sums, relief, spacing, paint)
    wanted = torch.lerp(chroma, sums[:, :3] / sums[:, 3:], TRUST * shaded)
    return replace(geometry, shading=geometry.shading * (chroma / wanted).clamp(0.4, 3))
