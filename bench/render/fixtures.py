"""Lamp heads: a shade, what glows in it, and its bulb. Each shines along its own -z."""

import math
from dataclasses import replace

import numpy as np

from bench.catalog import Catalog
from bench.render import shapes
from bench.render.chance import Rng, log_uniform, paint, pale, pick
from bench.render.spec import Fixture, Lamp, Material, Mesh, Part, vector

BULB_WATTS = 4 * np.pi**2  # a white surface a metre away has value 1
PANEL_WATTS = np.pi**2  # the same, on the axis
BRIGHTEST = 40.0  # a glowing surface is far past clipping by then


def aimed(position: object, direction: object) -> np.ndarray:
    """The pose of a head at `position` that shines along `direction`, with its x axis level."""
    back = -np.asarray(direction, float) / np.linalg.norm(np.asarray(direction, float))
    right = np.cross([0, 1e-4, 1], back)
    right /= np.linalg.norm(right)
    pose = np.eye(4)
    pose[:3] = np.stack([right, np.cross(back, right), back, np.asarray(position, float)], 1)
    return pose


def metal(rng: Rng) -> Material:
    if rng.random() < 0.25:
        return Material(pick(rng, [(0.8, 0.6, 0.3), (0.8, 0.5, 0.35), (0.7, 0.7, 0.7)]), 0.35, 1.0)
    color = pick(rng, [pale(rng), pale(rng), paint(rng), (0.02, 0.02, 0.02)])
    return Material(color, rng.uniform(0.2, 0.6))


def _turned(radius: np.ndarray, height: np.ndarray) -> Mesh:
    return shapes.sheets(shapes.revolve(radius, height, 28))


def _around_bulb(
    rng: Rng, pose: np.ndarray, radius_m: float, *shades: tuple[Mesh, Material]
) -> Fixture:
    glass = Material(pale(rng), 0.2, glow=BRIGHTEST)
    bulb = shapes.sheets(shapes.sphere_points(8) * radius_m * [1, 1, rng.uniform(1, 1.5)])
    return Fixture(
        tuple(Part(mesh, pose, surface) for mesh, surface in (*shades, (bulb, glass))),
        (Lamp(vector(pose[:3, 3]), BULB_WATTS, radius_m),),
    )


def drum(rng: Rng, pose: np.ndarray, radius_m: float) -> Fixture:
    """Cloth or paper, open at both ends."""
    along = np.linspace(0, 1, 6)
    taper = pick(rng, [0, rng.uniform(0.15, 0.55)]) * along ** rng.uniform(0.7, 1.5)
    shade = _turned(radius_m * (1 - taper), radius_m * rng.uniform(0.9, 1.8) * (along - 0.5))
    color = pale(rng) if rng.random() < 0.8 else paint(rng)
    cloth = Material(color, 0.9, translucency=rng.uniform(0.15, 0.5))
    return _around_bulb(rng, pose, 0.25 * radius_m, (shade, cloth))


def dome(rng: Rng, pose: np.ndarray, radius_m: float) -> Fixture:
    """An opaque cone, bell or bowl that is white inside."""
    along = np.linspace(0, 1, 12)
    neck, swell = rng.uniform(0.1, 0.45), log_uniform(rng, 0.8, 3.5)
    radius = np.r_[neck + (1 - neck) * (1 - along**swell) ** min(1, 1.5 / swell), neck, 0]
    tall = rng.uniform(0.7, 2)
    height = np.r_[along, np.full(2, rng.uniform(1, 1.4))] * tall - rng.uniform(0.2, 0.5) * tall
    outer, inner = (
        _turned(radius_m * scale * radius, radius_m * height - gap)
        for scale, gap in ((1, 0), (0.96, 0.002))
    )
    leak = rng.uniform(0.05, 0.25)  # through both skins, it stands for light bounced off the rim
    return _around_bulb(
        rng,
        pose,
        0.33 * radius_m,
        (outer, replace(metal(rng), leak=leak)),
        (inner, Material(pale(rng), 0.7, leak=leak)),
    )


def globe(rng: Rng, pose: np.ndarray, radius_m: float) -> Fixture:
    ball = shapes.sheets(shapes.sphere_points(14) * radius_m * [1, 1, rng.uniform(0.6, 1.3)])
    opal = Material(pale(rng), rng.uniform(0.15, 0.8), translucency=rng.uniform(0.4, 0.7))
    return _around_bulb(rng, pose, 0.4 * radius_m, (ball, opal))


def bare(rng: Rng, pose: np.ndarray, radius_m: float) -> Fixture:
    """A bulb in its holder, often in clear glass."""
    bulb_m = radius_m * rng.uniform(0.15, 0.3)
    holder = _turned(bulb_m * np.array([0, 0.7, 0.7, 0]), np.array([1, 1, 4, 4]) * bulb_m)
    shades = [(holder, replace(metal(rng), leak=0.7))]
    if rng.random() < 0.6:
        ball = shapes.sphere_points(14) * radius_m * [1, 1, rng.uniform(0.9, 1.4)]
        shades.append((shapes.sheets(ball), Material(pale(rng), 0.1, clearness=0.92)))
    return _around_bulb(rng, pose, bulb_m, *shades)


def panel(rng: Rng, pose: np.ndarray, size_m: tuple[float, float], thick_m: float) -> Fixture:
    """A diffuser: a ceiling light, a strip or a headlamp."""
    mesh = shapes.box() if rng.random() < 0.5 else shapes.rounded(rng)
    body = replace(mesh, vertices=mesh.vertices * [*size_m, thick_m])
    glow = min(BRIGHTEST, PANEL_WATTS / np.pi / math.prod(size_m))
    return Fixture(
        (Part(body, pose, Material(pale(rng), rng.uniform(0.2, 0.7), glow=glow)),),
        (Lamp(vector(pose[:3, 3]), PANEL_WATTS, 0, facing=vector(-pose[:3, 2]), size_m=size_m),),
    )


def screen(rng: Rng, catalog: Catalog, pose: np.ndarray, width_m: float) -> Fixture:
    size_m = (width_m, 0.6 * width_m)
    lit = panel(rng, pose, size_m, 0.01)
    face = replace(shapes.box(), vertices=shapes.box().vertices * [*size_m, 0.01])
    glass = Material(
        (0.01, 0.01, 0.01),
        0.2,
        glow=2 * PANEL_WATTS / np.pi / math.prod(size_m),
        picture=pick(rng, catalog.of("texture", "photo", "print", "patches")).file,
        tile_m=width_m,
    )
    return replace(lit, parts=(Part(face, pose, glass),))
