"""Hair and hats for a head given as an ellipsoid, with the face toward -y."""

import numpy as np

from bench.render.chance import Rng, log_uniform, pick, waves
from bench.render.shapes import revolve, sheets, sphere_points
from bench.render.spec import Mesh

COLORS = (
    (0.012, 0.01, 0.009),
    (0.015, 0.011, 0.009),
    (0.035, 0.02, 0.012),
    (0.09, 0.045, 0.022),
    (0.2, 0.11, 0.05),
    (0.5, 0.34, 0.16),
    (0.28, 0.08, 0.025),
    (0.4, 0.39, 0.38),
)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def scalp_height(direction: np.ndarray) -> np.ndarray:
    """How far a direction from the skull's centre is above the hairline."""
    return direction[..., 2] - np.interp(
        direction[..., 1], [-0.7, -0.3, 0.15, 0.7], [0.5, 0.05, -0.05, -0.7]
    )


def locks(rng: Rng, centre: np.ndarray, radii: np.ndarray, color: np.ndarray) -> Mesh:
    """Ribbons that are combed from a parting, follow the skull and then hang."""
    roots = _unit(rng.normal(size=(2600, 3)))
    point = roots[scalp_height(roots) > 0]
    count, steps = len(point), 12
    length = pick(rng, [log_uniform(rng, 0.3, 1.1), rng.uniform(1.5, 4.5)])
    step = length / steps * rng.uniform(0.7, 1.1, (count, 1))
    lift = 1.03 + rng.uniform(0.04, 0.25) * rng.random((count, 1))
    side = np.sign(point[:, :1] - pick(rng, [0, rng.uniform(-0.5, 0.5)]))
    comb = side * [rng.uniform(0.3, 1), 0, 0] + [0, rng.uniform(-0.3, 0.8), -0.6]
    comb += rng.uniform(0.03, 0.25) * np.stack([waves(rng, point, 4) for _ in range(3)], -1)
    path = [point]
    for index in range(1, steps):
        upper = point[:, 2:] > -0.1
        outward = _unit(point)
        along = _unit(comb - (comb * outward).sum(-1, keepdims=True) * outward)
        point = point + step * np.where(upper, along, _unit(comb * [0.1, 0.1, 0] - [0, 0, 1]))
        point = np.where(upper, _unit(point) * (1 + (lift - 1) * min(1, index / 2)), point)
        over_face = (point[:, 1] < -0.2) & (point[:, 2] < 0.3) & (np.abs(point[:, 0]) < 0.95)
        point[over_face, 0] = np.sign(point[over_face, 0]) * (lift[over_face, 0] - 0.08)
        point[over_face, 1] = np.maximum(point[over_face, 1], -0.55)
        on_shoulder = (point[:, 2] < -1.5) & (np.abs(point[:, 1] - 0.2) < 1.05)
        point[on_shoulder, 1] += 0.5 * step[on_shoulder, 0] * np.sign(point[on_shoulder, 1] - 0.1)
        path.append(point)
    spine = np.stack(path, 1)
    curl = np.stack([waves(rng, spine, rng.uniform(3, 9)) for _ in range(3)], -1)
    spine += rng.uniform(0, 0.26) ** 2 * curl * np.linspace(0, 1.5, steps)[:, None]
    outward = spine.copy()
    outward[..., 2] = outward[..., 2].clip(0)
    across = _unit(
        np.cross(np.gradient(spine, axis=1), _unit(outward) + rng.normal(0, 0.15, (count, 1, 3)))
    )
    width = rng.uniform(0.02, 0.06, (count, 1, 1)) * np.sqrt(np.linspace(1, 0.02, steps))[:, None]
    ribbons = np.stack([spine - across * width, spine + across * width], 2)
    streaks = np.exp(rng.normal(0, 0.25, (count, 1, 1, 1)))
    return sheets(centre + ribbons * radii, (color * streaks).clip(0, 0.85))


def curls(rng: Rng, centre: np.ndarray, radii: np.ndarray, color: np.ndarray) -> Mesh:
    """A close crop or a full halo of tight curls."""
    points = sphere_points(70)
    cover = np.clip(scalp_height(points) * 5 + 0.3, 0, 1)
    volume = log_uniform(rng, 0.05, 0.6)
    grain = waves(rng, points, rng.uniform(12, 28), 30)
    reach = 0.8 + np.sqrt(cover) * (0.23 + volume + 0.05 * np.sqrt(volume) * grain)
    colors = color * np.exp(0.2 * grain)[..., None]
    return sheets(centre + points * reach[..., None] * radii, colors.clip(0, 0.85))


def hat(rng: Rng, centre: np.ndarray, radii: np.ndarray) -> Mesh:
    angle = np.linspace(0, np.pi / 2, 10)
    brim, boxiness = pick(rng, [1.25, rng.uniform(1.5, 2.2)]), rng.uniform(0.3, 0.8)
    radius = np.r_[brim, 1.24, 1.2 * np.abs(np.cos(angle)) ** boxiness]
    height = np.r_[
        rng.uniform(0.15, 0.4), 0.35, 0.38 + rng.uniform(0.9, 1.2) * np.sin(angle) ** boxiness
    ]
    points = revolve(radius, height)
    points[..., 2] -= rng.uniform(0, 0.25) * points[..., 1]
    return sheets(centre + points * radii)
