"""Turn a stored body into a person: skin, eyes, hair and clothes, in its pose."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from bench.catalog import Catalog
from bench.render import hair
from bench.render.chance import Rng, material, paint, pick, waves
from bench.render.shapes import revolve, ring_points, sheets
from bench.render.spec import Material, Mesh

# Linear albedos of seven stops from light to dark; a tone is the span between two.
SKIN = np.array(
    [
        (0.74, 0.53, 0.44),
        (0.63, 0.41, 0.31),
        (0.52, 0.32, 0.2),
        (0.38, 0.21, 0.12),
        (0.24, 0.125, 0.068),
        (0.125, 0.062, 0.036),
        (0.055, 0.03, 0.021),
    ]
)
TONES = len(SKIN) - 1
IRISES = ((0.02, 0.01, 0.005), (0.07, 0.03, 0.01), (0.08, 0.14, 0.2), (0.08, 0.1, 0.04))
Piece = tuple[Mesh, Material]


@dataclass(frozen=True, eq=False)
class Person:
    """Meshes with the feet at z = 0, and the point between the eyes."""

    pieces: list[Piece]
    eyes: np.ndarray
    skin_tone: int


@cache
def _topology(folder: Path) -> dict[str, np.ndarray]:
    return dict(np.load(folder / "bodies/topology.npz"))


def _gather(triangles: np.ndarray, per_triangle: np.ndarray, count: int) -> np.ndarray:
    corners = triangles.ravel()
    return np.stack(
        [np.bincount(corners, np.repeat(axis, 3), count) for axis in per_triangle.T], -1
    )


def _normals(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    a, b, c = vertices[triangles.T]
    total = _gather(triangles, np.cross(b - a, c - a), len(vertices))
    return total / (np.linalg.norm(total, axis=-1, keepdims=True) + 1e-12)


def _bump(points: np.ndarray, centre: tuple[float, ...], spread: tuple[float, ...]) -> np.ndarray:
    return np.exp(-((((points - centre) / spread) ** 2).sum(-1) ** 1.5))


class _Body:
    """One body at rest. Regions are chosen on the average body, whose vertices all share."""

    def __init__(self, folder: Path, file: str) -> None:
        self.shared = _topology(folder)
        stored = np.load(folder / file)
        self.rest, self.transforms = stored["rest_tenths_mm"].T / 1e4, stored["posed_from_rest"]
        self.bones = list(self.shared["bones"])
        self.joints = dict(zip(self.bones, stored["joints"], strict=True))
        self.skin = self.shared["faces"][(self.shared["island"][self.shared["faces"]] < 2).all(1)]
        self.normals = _normals(self.rest, self.skin)
        eye = self.shared["average_joints"][self.bones.index("eye.L")]
        self.chart = self.shared["average"] - eye * [0, 1, 1]  # metres from between the eyes
        self.chart[:, 0] = np.abs(self.chart[:, 0])
        self.eyes = (self.joints["eye.L"] + self.joints["eye.R"]) / 2
        blend = (
            self.transforms[self.shared["bone_indices"]]
            * self.shared["bone_weights"][..., None, None]
        )
        self.posed_from_rest = blend.sum(1)
        skull = self.rest[(self.chart[:, 2] > 0.02) & (self.shared["ears"] < 0.1)]
        low, high = skull.min(0), skull.max(0)
        self.skull_centre = np.r_[(low + high)[:2] / 2, self.eyes[2] + 0.012]
        self.skull_radii = high - self.skull_centre + [0.003, 0, 0.003]

    def weight(self, *prefixes: str) -> np.ndarray:
        chosen = np.array([bone.startswith(prefixes) for bone in self.bones])
        return (chosen[self.shared["bone_indices"]] * self.shared["bone_weights"]).sum(1)

    def posed(self, vertices: np.ndarray) -> np.ndarray:
        return (
            np.einsum("nij,nj->ni", self.posed_from_rest[:, :3, :3], vertices)
            + self.posed_from_rest[:, :3, 3]
        )

    def carried(self, bone: str, points: np.ndarray) -> np.ndarray:
        transform = self.transforms[self.bones.index(bone)]
        return points @ transform[:3, :3].T + transform[:3, 3]

    def on_head(self, mesh: Mesh) -> Mesh:
        """Pose a mesh with the head, easing to the chest for hair that hangs lower."""
        share = np.clip((mesh.vertices[:, 2:] - self.eyes[2] + 0.22) / 0.14, 0, 1)
        head, chest = (self.carried(bone, mesh.vertices) for bone in ("head", "spine01"))
        return replace(mesh, vertices=share * head + (1 - share) * chest)


def _complexion(
    rng: Rng, body: _Body, base: np.ndarray, hair_color: np.ndarray, bald: bool
) -> np.ndarray:
    chart, shared = body.chart, body.shared
    colors = (
        base
        * np.exp(
            0.05 * waves(rng, body.rest, 40) + rng.uniform(0, 0.05) * rng.normal(size=len(chart))
        )[:, None]
    )
    lips = (
        base * [0.85, 0.55, 0.6]
        if rng.random() < 0.8
        else np.array([rng.uniform(0.15, 0.5), 0.03, 0.04])
    )
    arch = chart.copy()
    arch[:, 2] += 9 * (chart[:, 0] - 0.036) ** 2
    jaw = _bump(chart, (0, 0.0, -0.098), (0.075, 0.065, 0.038)) + _bump(
        chart, (0, -0.03, -0.054), (0.03, 0.03, 0.007)
    )
    from_eyeball = np.linalg.norm(chart - [0.0295, 0, 0], axis=1)
    direction = (body.rest - body.skull_centre) / body.skull_radii
    scalp = (
        np.clip(hair.scalp_height(direction) * 10, 0, 1)
        * (chart[:, 2] > -0.07)
        * (1 - shared["ears"])
    )
    for mask, color in (
        (
            rng.uniform(0, 0.6) * _bump(chart, (0.045, -0.015, -0.035), (0.025, 0.04, 0.022)),
            base * [1, 0.72, 0.72],
        ),
        (rng.uniform(0.1, 0.8) * shared["eyelids"], base * rng.uniform(0.35, 0.7)),
        (pick(rng, [0, 0, 0, 0.4, 1.2]) * jaw, hair_color),
        (shared["lips"], lips),
        (
            rng.uniform(0.7, 1.4)
            * _bump(arch, (0.033, -0.02, 0.02), (0.024, 0.04, rng.uniform(0.004, 0.007))),
            0.6 * hair_color,
        ),
        (np.clip((0.0182 - from_eyeball) / 0.001, 0, 0.9), np.full(3, 0.02)),
        (scalp * (0.15 if bald else 1), hair_color),
        (shared["island"] == 1, np.array([0.3, 0.06, 0.06])),
    ):
        colors += np.clip(mask, 0, 1)[:, None] * (color - colors)
    return colors.clip(0, 0.9)


def _features(rng: Rng, body: _Body) -> list[Piece]:
    """Eyes, teeth and sometimes glasses."""
    polar = np.radians([180, 120, 80, 50, 27, 24, 21, 11, 9, 0])
    iris = np.array(pick(rng, IRISES))
    rings = np.array(
        [(0.5, 0.35, 0.3)] * 3
        + [(0.65, 0.6, 0.56)] * 2
        + [iris / 3, iris, iris]
        + [(0.004,) * 3] * 2
    )
    ball = revolve(np.sin(polar), np.cos(polar), 16)[..., [0, 2, 1]] * [1, -1, 1]
    ball[..., 0] += rng.normal(0, 0.1) * -ball[..., 1]
    pieces = []
    glasses, frame = rng.random() < 0.15, Material(paint(rng), 0.3)
    for island in (2, 3):
        eyeball = body.rest[body.shared["island"] == island]
        radius = np.ptp(eyeball[:, 0]) / 2
        centre = np.r_[eyeball[:, 0].mean(), eyeball[:, 1].min() + radius, eyeball[:, 2].mean()]
        pieces.append((sheets(centre + radius * ball, rings[:, None]), Material(roughness=0.12)))
        if glasses:
            rim = ring_points(0.07)[..., [0, 2, 1]] * [0.028, -0.03, 0.02]
            pieces.append((sheets(centre + rim - [0, 0.032, 0]), frame))
    upper_lip = body.rest[(body.shared["lips"] > 0.5) & (body.chart[:, 2] > -0.067)].mean(0)
    teeth = revolve(np.full(2, 0.024), np.array([-0.011, 0.002])) + upper_lip + [0, 0.029, 0]
    return [*pieces, (sheets(teeth), Material((0.7, 0.65, 0.55), 0.3))]


def _garment(rng: Rng, body: _Body, region: np.ndarray, gap_m: float) -> Mesh:
    """The skin of a region, smoothed until anatomy is gone, lifted and folded."""
    triangles = body.skin[region[body.skin].all(1)]
    uses = np.bincount(triangles.ravel(), minlength=len(region))[:, None]
    inner = uses == np.bincount(body.skin.ravel(), minlength=len(region))[:, None]
    cloth = body.rest
    for iteration in range(14):
        mean = _gather(triangles, cloth[triangles].mean(1), len(region)) / uses.clip(1)
        cloth = np.where((uses > 0) & (inner | (iteration < 3)), mean, cloth)  # hems would creep
    normals = _normals(cloth, triangles)
    folds = np.abs(waves(rng, cloth, rng.permutation([22, 22, 55]))) * rng.uniform(0.002, 0.008)
    return Mesh(body.posed(cloth + normals * (gap_m + folds)[:, None]), triangles)


def _clothes(rng: Rng, catalog: Catalog, body: _Body) -> tuple[list[Piece], np.ndarray]:
    """The garments, and which vertices of the skin they hide."""
    x, y, z = body.chart.T
    arm, hand = (
        body.weight("upperarm", "lowerarm") > 0.5,
        body.weight("wrist", "finger", "meta") > 0.3,
    )
    sleeve = pick(rng, [0.16, 0.27, 0.45, 0.45])
    neckline = pick(rng, [0, 0, 0.05, 0.1]) * np.clip(1 - x / 0.09, 0, 1) * (y < 0.1) + rng.uniform(
        -0.03, 0.01
    )
    below_neck = (z < -0.135 - neckline + 0.3 * (y - 0.13).clip(-0.08, 0)) | (
        (x > 0.08) & (z < -0.12)
    )
    torso = below_neck & ~hand & (arm | (z > -0.72))
    hem = pick(rng, [-1.0, -1.42, -1.42, -1.42])
    layers = [
        (torso & (~arm | (x < sleeve)), 0.009),
        (~arm & ~hand & (z < -0.64) & (z > hem), 0.007),
        (z < -1.41, 0.012),
    ]
    if rng.random() < 0.4:
        opening = (y < 0.1) & (x < np.interp(z, [-0.5, -0.2], [rng.uniform(-0.02, 0.06), 0.07]))
        layers.append((torso & ~opening & (z < -0.13), rng.uniform(0.02, 0.035)))
    pieces, bare = [], np.ones(len(z), bool)
    for region, gap_m in layers:
        fabric = material(
            rng, catalog, 0.3, [None] * 5 + ["weave", "weave", "mottle", "patches", "print"]
        )
        creases = pick(rng, catalog.of("texture", "creases")).file
        fabric = replace(
            fabric, roughness=rng.uniform(0.55, 1), bump=creases, bump_m=rng.uniform(0.002, 0.015)
        )
        pieces.append((_garment(rng, body, region, gap_m), fabric))
        bare &= ~region
    for _ in range(2):  # skin carries on a little under each hem
        bare[body.skin[bare[body.skin].any(1)]] = True
    if rng.random() < 0.2:
        drop = np.linspace(1, 0, 10)
        skirt = revolve(
            0.17 + rng.uniform(0.08, 0.2) * np.sqrt(drop), 0.1 - rng.uniform(0.45, 0.8) * drop, 80
        )
        skirt[..., :2] *= (1 + 0.05 * drop[:, None] * waves(rng, skirt, [35, 35, 1]))[..., None] * [
            1,
            0.8,
        ]
        pieces.append((sheets(body.carried("root", skirt + body.joints["root"])), pieces[1][1]))
    return pieces, ~bare


def person(rng: Rng, catalog: Catalog, skin_tone: int | None) -> Person:
    """A given `skin_tone` changes nothing else that is drawn."""
    body = _Body(catalog.folder, pick(rng, catalog.of("body")).file)
    drawn = int(rng.integers(TONES))
    tone = drawn if skin_tone is None else skin_tone
    base = (SKIN[tone] + rng.random() * (SKIN[tone + 1] - SKIN[tone])) * rng.uniform(0.95, 1.05, 3)
    hair_color = np.array(pick(rng, hair.COLORS)) * rng.uniform(0.7, 1.3)
    style = pick(rng, [hair.locks] * 8 + [hair.curls] * 3 + [None])
    headwear = _features(rng, body)
    if style:
        sheen = Material(roughness=rng.uniform(0.35, 0.7), specular=rng.uniform(0.1, 0.4))
        headwear.append((style(rng, body.skull_centre, body.skull_radii, hair_color), sheen))
    if style is not hair.curls and rng.random() < 0.14:
        felt = material(rng, catalog, 0.15, [None, "mottle", "weave"])
        headwear.append((hair.hat(rng, body.skull_centre, body.skull_radii), felt))
    clothes, hidden = _clothes(rng, catalog, body)
    colors = _complexion(rng, body, base, hair_color, bald=style is None)
    skin = Mesh(body.posed(body.rest), body.skin[~hidden[body.skin].all(1)], colors)
    pieces = [
        (skin, Material(roughness=rng.uniform(0.38, 0.62), specular=rng.uniform(0.25, 0.45))),
        *clothes,
        *((body.on_head(mesh), surface) for mesh, surface in headwear),
    ]
    feet = np.array([0, 0, skin.vertices[:, 2].min()])
    standing = [(replace(mesh, vertices=mesh.vertices - feet), surface) for mesh, surface in pieces]
    return Person(standing, body.carried("head", body.eyes) - feet, tone)
