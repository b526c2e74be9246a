"""Which pixels are the subject, for a light that is limited to it or kept off it."""

import torch
from torch import Tensor

from relight.filters import surface_blurred
from relight.geometry import Geometry

SMALLEST = 0.01  # of the frame
FAINTEST = 0.3
BEHIND = 0.5  # in canonical units


def subject_of(geometry: Geometry) -> Tensor:
    """The person or thing that the decoder finds. Without one, all that is near the origin."""
    relief = geometry.camera_z * geometry.depth.log()
    peak = geometry.subject.quantile(1 - SMALLEST)
    # What training never called a subject, such as a house, is read faintly but whole.
    share = geometry.subject / peak if peak > FAINTEST else (4 * (BEHIND - relief)).sigmoid()
    colour = (geometry.photo + 0.01).log() / 0.5
    for spacing in (4, 6, 2, 1):
        share = surface_blurred(share, relief, spacing, colour)
    return torch.clamp(5 * share - 2, 0, 1) * (1 - geometry.sky)
