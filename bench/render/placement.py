"""Cameras for a layout's shots, and added lights for a rendered view."""

import numpy as np

from bench.render.chance import Rng, log_uniform, pick
from bench.render.spec import Camera, Lamp, Shot, Vector, Wall, vector
from relight.space import WorldFromCanonical, camera_distance, frame_extent, project, unproject

# Sides in sixteenths of the nominal long side. All have about the same area.
FRAMES = ((16, 12), (16, 12), (17, 11), (18, 10), (14, 14), (12, 16))
UPRIGHT_FRAMES = ((12, 16), (12, 16), (11, 17), (14, 14))
FRAMES_BY_FRAMING = {
    "face": UPRIGHT_FRAMES + FRAMES[:2],
    "bust": UPRIGHT_FRAMES + FRAMES[:3],
    "half": UPRIGHT_FRAMES + FRAMES[:1],
    "full": UPRIGHT_FRAMES,
}


def camera_for(rng: Rng, shot: Shot, long_side: int) -> Camera:
    back = np.subtract(shot.eye, shot.target)
    back /= np.linalg.norm(back)
    right = np.cross([rng.normal(0, 0.04), 0, 1], back)
    right /= np.linalg.norm(right)
    world_from_camera = np.eye(4)
    world_from_camera[:3] = np.stack([right, np.cross(back, right), back, shot.eye], 1)
    width, height = pick(rng, FRAMES_BY_FRAMING.get(shot.framing, FRAMES))
    width, height = (16 * round(side * long_side / 256) for side in (width, height))
    return Camera(world_from_camera, shot.fov_degrees, width, height)


def lamp_for(
    space: WorldFromCanonical, position: Vector, radius: float, intensity: float = 1.0
) -> Lamp:
    return Lamp(vector(space.point(position)), space.watts(intensity), space.length(radius))


class LightPlacer:
    """Draws lights in a view's canonical space, avoiding the insides and backs of what it shows.

    At `neighbour_rate` a light lies near the one before, as when a photo's key is moved a little.
    """

    def __init__(
        self,
        camera: Camera,
        space: WorldFromCanonical,
        depth_m: np.ndarray,
        walls: tuple[Wall, ...],
        neighbour_rate: float = 0.0,
    ) -> None:
        self.neighbour_rate, self.drawn = neighbour_rate, list[Vector]()
        self.space, self.camera_z = space, camera_distance(camera.fov_degrees)
        self.extent = frame_extent(*depth_m.shape)
        self.surface_z = self.camera_z - depth_m / space.scale
        v, u = np.mgrid[0:1:24j, 0:1:24j].reshape(2, -1)
        self.points = np.array([self._surface(*uv) for uv in zip(u, v, strict=True)])
        world = np.array([space.point(point) for point in self.points])
        near_m = 0.1 * space.scale
        self.walls = [
            wall
            for wall in walls
            if (np.abs(world[:, wall.axis] - wall.offset) < near_m).mean() > 0.02
        ]

    def _surface(self, u: float, v: float) -> Vector:
        height, width = self.surface_z.shape
        z = self.surface_z[round(v * (height - 1)), round(u * (width - 1))]
        return unproject(u, v, float(z), self.extent, self.camera_z)

    def _propose(self, rng: Rng) -> Vector:
        if self.neighbour_rate and self.drawn and rng.random() < self.neighbour_rate:
            last = np.array(self.drawn[-1])
            moved = last + np.linalg.norm(last) * rng.normal(0, rng.uniform(0.15, 0.45), 3)
            return vector(moved.clip(-20, 20))
        style = pick(rng, 3 * ["click"] + 4 * ["key"] + 2 * ["far"] + 2 * ["behind"])
        if style == "click":
            u, v = rng.random(2)
            z = max(self._surface(u, v)[2], -2.0) + log_uniform(rng, 0.2, 1.6)
            return unproject(u, v, z, self.extent, self.camera_z)
        direction = rng.normal([0, 0.3, 0], 1)
        direction[2] = -0.7 * abs(direction[2]) if style == "behind" else abs(direction[2]) + 0.3
        distance = log_uniform(rng, 3.5, 20) if style == "far" else log_uniform(rng, 0.8, 3.5)
        return vector(direction / np.linalg.norm(direction) * distance)

    def _is_clear(self, position: Vector, radius: float) -> bool:
        world, radius_m = self.space.point(position), self.space.length(radius)
        if any(wall.sign * (world[wall.axis] - wall.offset) > -radius_m for wall in self.walls):
            return False
        if np.linalg.norm(self.points - position, axis=1).min() < radius + 0.12:
            return False
        if position[2] < self.camera_z:
            u, v = project(position, self.extent, self.camera_z)
            if 0 <= u <= 1 and 0 <= v <= 1:
                return not 0 < self._surface(u, v)[2] - position[2] < 0.9
        return True

    def draw(self, rng: Rng) -> tuple[Vector, float]:
        """A position and a radius."""
        for _ in range(50):
            position = self._propose(rng)
            reach = max(1.0, float(np.linalg.norm(position)) / 2)
            radius = min(
                2.0,
                reach
                * pick(
                    rng,
                    [rng.uniform(0, 0.1), log_uniform(rng, 0.05, 0.5), log_uniform(rng, 0.1, 1.5)],
                ),
            )
            if self._is_clear(position, radius):
                self.drawn.append(position)
                return position, radius
        return (0.0, 0.0, self.camera_z), 0.0

    def draw_key(self, rng: Rng) -> Vector:
        """A light above and to one side, whose shadows the camera sees."""
        for _ in range(50):
            turn, rise = pick(rng, [-1, 1]) * rng.uniform(0.35, 2.0), rng.uniform(0.35, 1.1)
            direction = [np.sin(turn) * np.cos(rise), np.sin(rise), np.cos(turn) * np.cos(rise)]
            position = vector(log_uniform(rng, 1.5, 12) * np.array(direction))
            if self._is_clear(position, 0.2):
                return position
        return 0.3, 0.2, self.camera_z
