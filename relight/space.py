"""Canonical space: x right, y up, z toward the camera, with the subject at the origin.

One unit is half the frame's long side at the subject's depth, so a light's coordinates mean the
same for a ring and for a street.
"""

import math
from dataclasses import dataclass

import numpy as np

DEFAULT_FOV_DEGREES = 39.6


def camera_distance(fov_degrees: float) -> float:
    """The camera's z, for a field of view across the long side."""
    return 1 / math.tan(math.radians(fov_degrees) / 2)


def subject_depth(depth: np.ndarray, sky: np.ndarray) -> float:
    """The median depth of the middle half of the frame, or of all of it where that is only sky."""
    height, width = depth.shape
    middle = np.s_[height // 4 : height - height // 4, width // 4 : width - width // 4]
    for solid in (depth[middle][~sky[middle]], depth[~sky]):
        if solid.size:
            return float(np.median(solid))
    return float(np.median(depth))


def frame_extent(height: int, width: int) -> tuple[float, float]:
    """Half the frame's width and height at the subject's depth."""
    return width / max(height, width), height / max(height, width)


def unproject(
    u: float, v: float, z: float, extent: tuple[float, float], camera_z: float
) -> tuple[float, float, float]:
    """The point at `z` that shows at (u, v), in fractions of the frame from its top left."""
    spread = (camera_z - z) / camera_z
    return (2 * u - 1) * extent[0] * spread, (1 - 2 * v) * extent[1] * spread, z


def project(
    position: tuple[float, float, float], extent: tuple[float, float], camera_z: float
) -> tuple[float, float]:
    """Where a point in front of the camera shows: the inverse of `unproject`."""
    x, y, z = position
    spread = (camera_z - z) / camera_z
    return (1 + x / spread / extent[0]) / 2, (1 - y / spread / extent[1]) / 2


@dataclass(frozen=True)
class WorldFromCanonical:
    """TokenLight's similarity transform (Eq. 7-11), which carries a light into a 3D scene."""

    origin: np.ndarray
    rotation: np.ndarray
    scale: float

    @classmethod
    def of_view(
        cls, world_from_camera: np.ndarray, fov_degrees: float, depth: float
    ) -> WorldFromCanonical:
        """The transform of a camera that looks down its -z at a subject `depth` away."""
        rotation = world_from_camera[:3, :3]
        origin = world_from_camera[:3, 3] - depth * rotation[:, 2]
        return cls(origin, rotation, depth / camera_distance(fov_degrees))

    def point(self, position: tuple[float, float, float]) -> np.ndarray:
        return self.origin + self.scale * self.rotation @ position

    def length(self, units: float) -> float:
        return self.scale * units

    def watts(self, intensity: float) -> float:
        """The power at which a white diffuse surface one unit away shows `intensity`."""
        return 4 * math.pi**2 * self.scale**2 * intensity
