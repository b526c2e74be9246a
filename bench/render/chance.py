"""Random draws that scenes share."""

import colorsys
from collections.abc import Sequence

import numpy as np

from bench.catalog import Catalog
from bench.render.spec import Material, Vector, vector

Rng = np.random.Generator


def pick[T](rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def waves(rng: Rng, points: np.ndarray, frequency: object, count: int = 12) -> np.ndarray:
    """Smooth noise of about unit variance at 3D points."""
    phase = points @ (rng.normal(size=(count, 3)) * np.asarray(frequency)).T
    return np.sin(phase + rng.uniform(0, 2 * np.pi, count)).sum(-1) * np.sqrt(2 / count)


def paint(rng: Rng) -> Vector:
    """A linear albedo. Near-blacks and whites are common, so that dark is not learnt as shadow."""
    value = pick(
        rng, [rng.uniform(0.6, 0.88), rng.uniform(0.12, 0.8), log_uniform(rng, 0.015, 0.7)]
    )
    saturation = pick(
        rng,
        [rng.uniform(0, 0.15), rng.uniform(0, 0.4), rng.uniform(0.2, 0.7), rng.uniform(0.5, 0.98)],
    )
    hue = rng.uniform(0, 0.14) if rng.random() < 0.5 else rng.random()
    return colorsys.hsv_to_rgb(hue, saturation, value)


def pale(rng: Rng) -> Vector:
    return vector(
        rng.uniform(0.55, 0.85) * (1 - rng.uniform(0, 0.3) * rng.random(3) * [0.4, 0.6, 1])
    )


def material(
    rng: Rng,
    catalog: Catalog,
    tile_m: float,
    patterns: Sequence[str | None],
    color: Vector | None = None,
) -> Material:
    """A surface with one of `patterns`, where None stands for plain paint."""
    pattern = pick(rng, patterns)
    texture = pick(rng, catalog.of("texture", pattern)).file if pattern else None
    if pattern not in (None, "masonry", "mottle"):
        color = vector(np.full(3, rng.uniform(0.15 if pattern == "wood" else 0.5, 0.9)))
    relief = pattern in ("masonry", "mottle") and rng.random() < 0.4
    return Material(
        color=color or paint(rng),
        roughness=rng.uniform(0.15, 0.5) if rng.random() < 0.3 else rng.uniform(0.45, 1),
        specular=rng.uniform(0.15, 0.55),
        texture=texture,
        bump=texture if relief else None,
        bump_m=tile_m * 0.006,
        tile_m=tile_m * log_uniform(rng, 0.5, 2),
    )
