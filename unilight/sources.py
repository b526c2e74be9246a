"""A map's dominant lights, by the paper's falling threshold."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from torch import Tensor

from unilight.sphere import directions, mean_radiance, solid_angles

MEAN_LEVEL = 0.25  # maps have no absolute scale, so they are brought to this one
FIRST_THRESHOLD = 4.0


@dataclass(frozen=True, eq=False)
class Source:
    direction: np.ndarray  # of its brightest point
    power: np.ndarray  # RGB, whose mean is its share of the map's light
    solid_angle: float


def dominant_lights(envmap: Tensor) -> list[Source]:
    """The connected regions of a 1 x 3 x H x 2H map above the threshold, strongest first."""
    rgb = (envmap * MEAN_LEVEL / mean_radiance(envmap).clamp(min=1e-30))[0].numpy()
    grey, threshold = rgb.mean(0), FIRST_THRESHOLD
    if not grey.any():
        return []
    while grey.max() <= threshold:
        threshold /= np.sqrt(2)
    labels, _ = ndimage.label(grey > threshold, np.ones((3, 3)))
    for row in np.flatnonzero(labels[:, 0] * labels[:, -1]):  # a light may lie across the seam
        labels[labels == labels[row, -1]] = labels[row, 0]
    regions = np.unique(labels[labels > 0])
    areas = np.broadcast_to(solid_angles(len(grey)).numpy(), grey.shape)
    toward = directions(len(grey)).numpy()
    powers = np.stack([ndimage.sum_labels(plane * areas, labels, regions) for plane in rgb], 1)
    sources = [
        Source(toward[:, row, column], power / (4 * np.pi * MEAN_LEVEL), float(area))
        for (row, column), power, area in zip(
            ndimage.maximum_position(grey, labels, regions),
            powers,
            ndimage.sum_labels(areas, labels, regions),
            strict=True,
        )
    ]
    return sorted(sources, key=lambda source: -source.power.sum())
