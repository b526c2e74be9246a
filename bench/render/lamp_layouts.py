"""Rooms, streets and car parks with fixtures, and shots that show them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from bench.catalog import Catalog
from bench.render import fixtures, sets, shapes
from bench.render.chance import Rng, log_uniform, pale, pick
from bench.render.fixtures import aimed, metal
from bench.render.sets import Set
from bench.render.spec import Fixture, Layout, Material, Part, Shot, vector

DOWN = np.array([0, 0, -1.0])
Head = Callable[[Rng, np.ndarray, float], Fixture]


@dataclass
class Wiring:
    """Fixtures, and the stands and tables that come with them."""

    stage: Set
    fixtures: list[Fixture] = field(default_factory=list)

    def rod(self, start: np.ndarray, end: np.ndarray, thick_m: float, surface: Material) -> None:
        pose = aimed(start, start - end)
        pose[:3, :3] *= [thick_m, thick_m, np.linalg.norm(end - start)]
        self.stage.parts.append(Part(shapes.box(), pose, replace(surface, leak=0.5)))

    def table(self, spot: np.ndarray, height_m: float) -> None:
        stage, rng = self.stage, self.stage.rng
        size = np.array(
            [rng.uniform(0.5, 1.6), rng.uniform(0.45, 0.7), pick(rng, [0.04, height_m])]
        )
        top = stage.surface(0.8, "wood", "wood", None, None)
        stage.solid(shapes.box(), spot + [0, 0, height_m - size[2]], size, top)
        for corner in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
            foot = spot + np.r_[0.45 * size[:2] * corner, 0]
            stage.solid(shapes.box(), foot, (0.04, 0.04, height_m - 0.01), top)
        for _ in range(rng.integers(6)):
            place = np.r_[rng.uniform(-0.45, 0.45, 2) * size[:2], height_m]
            stage.thing(spot + place, log_uniform(rng, 0.08, 0.3))

    def upright(self, foot: np.ndarray, tall_m: float, radius_m: float) -> Fixture:
        """A table or floor lamp: a shade on a stem, or a dome on an arm."""
        rng, stem = self.stage.rng, metal(self.stage.rng)
        self.stage.solid(
            shapes.vessel(rng), foot, (0.15, 0.15, tall_m * rng.uniform(0.04, 0.2)), stem
        )
        top = foot + [0, 0, tall_m]
        if rng.random() < 0.5:
            self.rod(foot, top - [0, 0, 0.5 * radius_m], 0.02, stem)
            head: Head = pick(rng, 4 * [fixtures.drum] + [fixtures.globe])
            return head(rng, aimed(top, DOWN), radius_m)
        lean = np.array([pick(rng, [-1, 1]) * rng.uniform(0.1, 1.1), rng.normal(-0.2, 0.35), 0])
        aim = (DOWN + lean) / np.linalg.norm(DOWN + lean)
        bulb, elbow = top + 0.2 * lean, foot + [0, 0, 0.7 * tall_m] - 0.15 * lean
        self.rod(foot, elbow, 0.015, stem)
        self.rod(elbow, bulb - 0.7 * radius_m * aim, 0.015, stem)
        return fixtures.dome(rng, aimed(bulb, aim), 0.65 * radius_m)

    def hung(self, hook: np.ndarray, drop_m: float, radius_m: float) -> Fixture:
        rng, bulb = self.stage.rng, hook + drop_m * DOWN
        self.rod(hook, bulb + [0, 0, 0.5 * radius_m], 0.012, metal(rng))
        heads: list[Head] = [fixtures.dome, fixtures.drum, fixtures.globe, fixtures.bare]
        return pick(rng, heads + [fixtures.dome, fixtures.bare])(rng, aimed(bulb, DOWN), radius_m)

    def overhead(self, spot: np.ndarray, kind: str) -> Fixture:
        rng = self.stage.rng
        side, thick = log_uniform(rng, 0.15, 0.6), rng.uniform(0.03, 0.14)
        size = (rng.uniform(0.6, 1.5), rng.uniform(0.05, 0.2)) if kind == "strip" else (side, side)
        return fixtures.panel(rng, aimed(spot + thick * DOWN, DOWN), size, thick)

    def shots(self, views: int, near_m: float, far_m: float, bounds: np.ndarray) -> list[Shot]:
        rng, shots = self.stage.rng, []
        for _ in range(views):
            bulb = np.array(pick(rng, self.fixtures).bulbs[0].position)
            # A high lamp is shot from far enough away to show what it lights.
            distance = log_uniform(rng, max(near_m, 1.6 * bulb[2] - 1.1), far_m + 0.5 * bulb[2])
            fov = rng.uniform(40, 72)
            turn = rng.normal(-0.1 * np.clip(bulb[0], -3, 3), 0.3)
            eye = bulb + distance * np.array([np.sin(turn), -np.cos(turn), 0])
            eye[2] = min(rng.uniform(0.9, 1.7), bulb[2] + 0.25 * distance)
            eye[0] = np.clip(eye[0], *bounds)
            reach = distance * np.tan(np.radians(fov) / 2)
            target = bulb + reach * rng.uniform([-0.55, 0, -0.58], [0.55, 0, -0.12])
            shots.append(Shot(vector(eye), vector(target), fov, "lamp"))
        return shots


def _in_room(wiring: Wiring, kind: str, spot: np.ndarray, half_y: float, height: float) -> Fixture:
    stage, rng = wiring.stage, wiring.stage.rng
    if kind in ("ceiling", "strip"):
        return wiring.overhead(spot + [0, 0, height], kind)
    if kind == "wall":
        bracket = np.array([spot[0], half_y - rng.uniform(0.14, 0.3), rng.uniform(1.7, 2.2)])
        wiring.rod(bracket, bracket * [1, 0, 1] + [0, half_y, 0], 0.02, metal(rng))
        return wiring.hung(bracket, 0.15, rng.uniform(0.07, 0.13))
    if kind == "floor":
        return wiring.upright(spot, rng.uniform(1.2, 1.7), rng.uniform(0.14, 0.25))
    top_m = rng.uniform(0.5, 0.8)
    wiring.table(spot, top_m)
    if kind == "pendant":
        drop_m = height - rng.uniform(1.4, 2)
        return wiring.hung(spot + [0, 0, height], drop_m, log_uniform(rng, 0.1, 0.28))
    if kind == "screen":
        width_m = rng.uniform(0.3, 0.9)
        pose = aimed(spot + [0, 0, top_m + 0.3 * width_m + 0.03], [rng.normal(0, 0.5), -1, 0])
        return fixtures.screen(rng, stage.catalog, pose, width_m)
    foot = spot + [rng.uniform(-0.2, 0.2), 0.05, top_m]
    return wiring.upright(foot, rng.uniform(0.3, 0.6), rng.uniform(0.1, 0.2))


def lamp_room(stage: Set, views: int) -> Layout:
    rng, wiring = stage.rng, Wiring(stage)
    half_x, half_y, height = sets.room(stage)
    height -= 0.01
    kinds = (
        4 * ["table"] + 3 * ["pendant"] + ["floor", "floor", "wall", "ceiling", "strip", "screen"]
    )
    count = pick(rng, [1, 2, 2, 2, 2, 3, 3, 6])
    places = []
    for x in ((np.arange(count) + rng.uniform(0.3, 0.7, count)) / count * 2 - 1) * (half_x - 0.3):
        kind = pick(rng, kinds)
        gap = (
            rng.uniform(0.5, 2)
            if kind in ("pendant", "ceiling", "strip")
            else log_uniform(rng, 0.35, 0.9)
        )
        places.append((kind, np.array([x, half_y - gap, 0])))
    standing = [spot[:2] for kind, spot in places if kind not in ("ceiling", "strip")]
    stage.parts = [
        part
        for part in stage.parts
        if not isinstance(part.source, str)
        or all(np.linalg.norm(part.world_from_part[:2, 3] - spot) > 0.7 for spot in standing)
    ]
    if len(standing) < count:
        size = (2 * half_x, 2 * half_y, 0.005)
        stage.solid(shapes.box(), (0, 0, height), size, Material(pale(rng), 0.9), shell=True)
    for kind, spot in places:
        wiring.fixtures.append(replace(_in_room(wiring, kind, spot, half_y, height), kind=kind))
    shots = wiring.shots(views, 0.9, 3.6, np.array([0.2 - half_x, half_x - 0.2]))
    return Layout(
        "room",
        tuple(stage.parts),
        tuple(shots),
        tuple(stage.walls),
        fixtures=tuple(wiring.fixtures),
    )


def _car(wiring: Wiring, spot: np.ndarray) -> Fixture:
    """A plain body with a pair of headlamps on one switch."""
    stage, rng = wiring.stage, wiring.stage.rng
    yaw = rng.normal(0, 0.6)
    ahead, right = np.array([[np.sin(yaw), -np.cos(yaw), 0], [np.cos(yaw), np.sin(yaw), 0]])
    stage.solid(shapes.box(), spot + [0, 0, 0.25], (1.7, 4, 0.6), metal(rng), yaw)
    dark = Material((0.02, 0.02, 0.02), 0.3)
    stage.solid(shapes.rounded(rng), spot + [0, 0, 0.5], (1.6, 2.6, 0.95), dark, yaw)
    stage.solid(shapes.box(), spot, (1.6, 3, 0.25), dark, yaw)
    size = rng.uniform(0.18, 0.4), rng.uniform(0.12, 0.2)
    left, other = (
        fixtures.panel(
            rng,
            aimed(spot + 2.08 * ahead + side * right + [0, 0, 0.68], ahead + 0.25 * DOWN),
            size,
            0.08,
        )
        for side in (-0.6, 0.6)
    )
    return Fixture(left.parts + other.parts, left.bulbs + other.bulbs, "car")


def lamp_street(stage: Set, views: int) -> Layout:
    """Half are roofed, as car parks."""
    rng, wiring = stage.rng, Wiring(stage)
    spots = [
        np.array([x + rng.normal(0, 0.5), rng.uniform(0, 5), 0])
        for x in rng.permutation([-7, -2.5, 2.5, 7])
    ]
    for spot in spots:
        stage.claim(spot, np.full(2, 1.2))
    sets.outdoors(stage)
    roof_m = rng.uniform(2.6, 3.4) if rng.random() < 0.5 else 0
    if roof_m:
        concrete = stage.surface(2, "mottle", "mottle", None)
        stage.solid(shapes.box(), (0, 5, roof_m), (24, 18, 0.3), concrete, shell=True)
        stage.solid(
            shapes.box(), (0, rng.uniform(7, 12), 0), (24, 0.3, roof_m), concrete, shell=True
        )
        for x in np.arange(-10, 11, 5):
            stage.solid(shapes.box(), (x, rng.uniform(2, 6), 0), (0.5, 0.5, roof_m), concrete)
    for spot in spots[: rng.integers(2, 5)]:
        if rng.random() < 0.25:
            fixture = _car(wiring, spot)
        elif roof_m:
            kind = pick(rng, ["ceiling", "strip"])
            fixture = replace(wiring.overhead(spot + [0, 0, roof_m], kind), kind=kind)
        else:
            pole, top = metal(rng), spot + [0, 0, rng.uniform(2.5, 4.5)]
            hook = top + np.r_[rng.uniform(-0.9, 0.9, 2), 0]
            wiring.rod(spot, top, 0.09, pole)
            wiring.rod(top, hook, 0.06, pole)
            fixture = replace(wiring.hung(hook, 0.3, rng.uniform(0.2, 0.35)), kind="street")
        wiring.fixtures.append(fixture)
    shots = wiring.shots(views, 4, 10, np.array([-11, 11]))
    return Layout(
        "outdoor",
        tuple(stage.parts),
        tuple(shots),
        tuple(stage.walls),
        True,
        fixtures=tuple(wiring.fixtures),
    )


def make_lamp_layout(rng: Rng, catalog: Catalog, index: int, views: int) -> Layout:
    return (lamp_street if index % 5 == 4 else lamp_room)(Set(rng, catalog), views)
