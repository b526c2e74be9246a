"""Procedural meshes. Props fill a unit cube that stands on the origin."""

import numpy as np

from bench.render.chance import Rng, pick, waves
from bench.render.spec import Mesh


def sheets(points: np.ndarray, colors: np.ndarray | None = None) -> Mesh:
    """Triangulate grids of points, shaped ... x rows x columns x 3."""
    index = np.arange(points.size // 3).reshape(points.shape[:-1])
    a, b, c, d = index[..., :-1, :-1], index[..., :-1, 1:], index[..., 1:, 1:], index[..., 1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    if colors is not None:
        colors = np.broadcast_to(colors, points.shape).reshape(-1, 3)
    return Mesh(points.reshape(-1, 3), triangles, colors)


def revolve(radius: np.ndarray, height: np.ndarray, segments: int = 40) -> np.ndarray:
    """The grid of points of a profile turned about z."""
    angle = np.linspace(0, 2 * np.pi, segments + 1)
    x, y = radius[:, None] * np.cos(angle), radius[:, None] * np.sin(angle)
    return np.stack([x, y, np.broadcast_to(height[:, None], x.shape)], -1)


def sphere_points(rings: int) -> np.ndarray:
    polar = np.linspace(np.pi, 0, rings)
    return revolve(np.sin(polar), np.cos(polar), 2 * rings)


def ring_points(thickness: float) -> np.ndarray:
    angle = np.linspace(0, 2 * np.pi, 13)
    return revolve(1 + thickness * np.cos(angle), thickness * np.sin(angle))


def box() -> Mesh:
    """A cube whose faces share no vertices, so that its edges stay sharp."""
    face = np.stack([*np.meshgrid([-0.5, 0.5], [-0.5, 0.5]), np.full((2, 2), 0.5)], -1)
    faces = [np.roll(side, axis, -1) for side in (face, -face[::-1]) for axis in range(3)]
    return sheets(np.stack(faces) + np.array([0, 0, 0.5]))


def _fitted(points: np.ndarray) -> Mesh:
    flat = points.reshape(-1, 3)
    return sheets((points - flat.min(0)) / np.ptp(flat, axis=0) - [0.5, 0.5, 0])


def vessel(rng: Rng) -> Mesh:
    """A bottle, vase, cup or bowl, hollow from the top."""
    height = np.linspace(0, 1, 32)
    knots = rng.uniform(0.25, 1, rng.integers(2, 7))
    radius = np.interp(np.linspace(0, 1, 36), np.linspace(0, 1, len(knots)), knots)
    radius = np.convolve(radius, np.ones(5) / 5, "valid")
    inner = slice(None, pick(rng, [3, 3, 28]), -1)
    profile = np.r_[0, radius, 0.93 * radius[inner], 0]
    return _fitted(revolve(profile, np.r_[0, height, height[inner], height[inner][-1]]))


def rounded(rng: Rng) -> Mesh:
    """Anything between a ball, a can and a soft-edged box."""
    points = sphere_points(25)
    across, along = (pick(rng, [2.0, 2.0, 4.0, 12.0]) for _ in range(2))
    girth = (np.abs(points[..., :2]) ** across).sum(-1) ** (along / across)
    return _fitted(points / ((girth + np.abs(points[..., 2]) ** along) ** (1 / along))[..., None])


def lump(rng: Rng) -> Mesh:
    """Fruit, rock or sculpture: a ball with swellings, creases and grain."""
    points = sphere_points(56)
    relief = rng.uniform(0.03, 0.22) * waves(rng, points, 1.6)
    relief += rng.uniform(0, 0.13) * np.abs(waves(rng, points, rng.uniform(2.5, 6)))
    relief += rng.uniform(0, 0.12) ** 2 * waves(rng, points, 14, 24)
    return _fitted(points * np.exp(relief)[..., None])


def figurine(rng: Rng) -> Mesh:
    """A toy-like heap of ellipsoids, smooth or carved, mirrored left to right."""
    limbs, details = rng.uniform(0.2, 0.7, rng.integers(3, 8)), rng.uniform(0.05, 0.2, 14)
    count = len(limbs) + rng.integers(len(details))
    sizes = np.r_[np.sort(limbs)[::-1], details][:count, None] * rng.uniform(0.5, 1.5, (count, 3))
    centres = np.zeros((count, 3))
    for limb in range(1, count):
        parent = rng.integers(min(limb, len(limbs)))
        direction = rng.normal(size=3) * [pick(rng, [0, 1]), 1, 1.5]
        centres[limb] = centres[parent] + direction / np.linalg.norm(direction) * sizes[parent]
    balls = sphere_points(24) * sizes[:, None, None]
    grooves = np.exp(-16 * waves(rng, balls + centres[:, None, None], rng.uniform(1.5, 4)) ** 2)
    half = balls * (1 - pick(rng, [0, 0.05, 0.1]) * grooves)[..., None] + centres[:, None, None]
    return _fitted(np.concatenate([half, half[np.abs(centres[:, 0]) > 0, ::-1] * [-1, 1, 1]]))


def foliage(rng: Rng) -> Mesh:
    """A bush or a tree's crown: clumps of leaves."""
    clumps = rng.normal(0, 0.5, (14, 1, 1, 1, 3)).clip(-0.9, 0.9)
    centres = clumps + rng.normal(0, 0.2, (14, 220, 1, 1, 3))
    spans = rng.normal(0, rng.uniform(0.025, 0.06), (2, 14, 220, 1, 1, 3))
    sides = np.array([-1, 1])
    return _fitted(centres + spans[0] * sides[:, None, None] + spans[1] * sides[:, None])


def drape(rng: Rng) -> Mesh:
    """A curtain that hangs in folds."""
    x, z = np.meshgrid(np.linspace(0, 1, 120), np.linspace(0, 1, 12))
    points = np.stack([x, np.zeros_like(x), z], -1)
    points[..., 1] = waves(rng, points, [rng.uniform(15, 45), 0, 1.5], 6)
    return _fitted(points)


def cloth(rng: Rng) -> Mesh:
    """A crumpled sheet lying on the ground."""
    x, y = np.meshgrid(*[np.linspace(0, 1, 110)] * 2)
    points = np.stack([x, y, np.zeros_like(x)], -1)
    points[..., 2] = waves(rng, points, 5) - 0.8 * np.abs(waves(rng, points, [9, 20, 0], 6))
    return _fitted(points)


def sweep(radius_m: float, back_m: float, reach_m: float) -> Mesh:
    """A studio's floor, curving up into its wall."""
    angle = np.linspace(0, np.pi / 2, 16)
    y = np.r_[
        -reach_m, back_m - 1.01 * radius_m, back_m - radius_m * (1 - np.sin(angle)), back_m, back_m
    ]
    z = np.r_[0, 0, radius_m * (1 - np.cos(angle)), 1.01 * radius_m, reach_m]
    return sheets(np.stack(np.broadcast_arrays([[-reach_m, reach_m]], y[:, None], z[:, None]), -1))


def terrain(rng: Rng) -> Mesh:
    """Ground that is level near the origin and rolls into hills far away."""
    radius = np.r_[0, np.geomspace(4, 400, 40)]
    points = revolve(radius, np.zeros_like(radius), 96)[::-1]
    rise = np.clip(np.linalg.norm(points, axis=-1) - 25, 0, 120) * pick(rng, [0, 0.03, 0.1])
    points[..., 2] = rise * np.abs(waves(rng, points, 0.015))
    return sheets(points)


def prop(rng: Rng) -> Mesh:
    maker = pick(rng, [vessel, vessel, rounded, rounded, lump, lump, figurine, figurine, None])
    return maker(rng) if maker else box()
