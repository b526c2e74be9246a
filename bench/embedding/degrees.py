"""Harmonics to any degree, for ablations of the usual three."""

from functools import cache

import numpy as np
import torch
from scipy.special import sph_harm_y
from torch import Tensor

from unilight import harmonics
from unilight.sphere import directions, solid_angles


@cache
def basis_to(degree: int, height: int) -> Tensor:
    """(degree + 1)² x H x 2H values, of which the first 16 are `harmonics.basis`."""
    x, y, z = directions(height).double().numpy()
    polar, azimuth, terms = np.arccos(z.clip(-1, 1)), np.arctan2(y, x), []
    for band in range(degree + 1):
        for order in range(-band, band + 1):
            term = (-1) ** order * sph_harm_y(band, abs(order), polar, azimuth)
            terms.append((2**0.5 if order else 1) * (term.imag if order < 0 else term.real))
    return torch.tensor(np.array(terms)).float()


def projected_to(degree: int, maps: Tensor) -> Tensor:
    count, height = (degree + 1) ** 2, maps.shape[2]
    if count <= harmonics.COUNT:
        return harmonics.projected(maps)[:, :count]
    return torch.einsum("khw,bchw->bkc", basis_to(degree, height) * solid_angles(height), maps)
