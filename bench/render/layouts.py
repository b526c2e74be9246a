"""The kinds of scene, each with the shots a photographer might take of it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bench.catalog import Catalog
from bench.render import sets, shapes
from bench.render.chance import Rng, log_uniform, pick
from bench.render.people import person
from bench.render.sets import Set
from bench.render.spec import Layout, Part, Shot, Wall, placed, vector

# Half the frame's long side in metres, and how far below the eyes its centre is in those halves.
FRAMINGS = {
    "face": (0.09, 0.17, 0.15),
    "bust": (0.18, 0.42, 0.22),
    "half": (0.42, 0.7, 0.4),
    "full": (0.9, 1.3, 0.65),
}


def _orbit(
    target: np.ndarray, half_m: float, fov: float, yaw: float, pitch: float, framing: str
) -> Shot:
    back = np.array([np.sin(yaw) * np.cos(pitch), -np.cos(yaw) * np.cos(pitch), np.sin(pitch)])
    eye = target + back * half_m / np.tan(np.radians(fov) / 2)
    eye[2] = max(eye[2], 0.05 * half_m)
    return Shot(vector(eye), vector(target), fov, framing)


def _layout(kind: str, stage: Set, shots: list[Shot], open_air: bool = False) -> Layout:
    return Layout(kind, tuple(stage.parts), tuple(shots), tuple(stage.walls), open_air)


def _add_person(stage: Set, position: np.ndarray, yaw: float) -> tuple[np.ndarray, int]:
    someone = person(stage.rng, stage.catalog, stage.skin_tone)
    world_from_person = placed(position, yaw)
    stage.claim(position, np.full(2, 0.35))
    stage.parts += [
        Part(mesh, world_from_person, surface, subject=True) for mesh, surface in someone.pieces
    ]
    return world_from_person[:3] @ np.r_[someone.eyes, 1], someone.skin_tone


def room(stage: Set, views: int) -> Layout:
    rng = stage.rng
    stage.claim(np.array([0.0, -3.0]), np.array([0.8, 1.9]))
    half_x, half_y, _ = sets.room(stage)
    shots = []
    for _ in range(views):
        eye = np.array(
            [
                rng.uniform(-0.5, 0.5) * half_x,
                -half_y * rng.uniform(0.8, 1.2),
                rng.uniform(0.9, 1.9),
            ]
        )
        ahead = [sight for sight in stage.sights if sight[1] > eye[1] + 1.5] or [
            np.array([0, half_y, 1])
        ]
        target = pick(rng, ahead) + rng.normal(0, 0.2, 3)
        if rng.random() < 0.3:
            eye[:2] += rng.uniform(0.2, 0.5) * (target - eye)[:2]
        else:
            target = (target + [0, half_y, 0.9]) / 2
        shots.append(Shot(vector(eye), vector(target), rng.uniform(42, 82), "room"))
    return _layout("room", stage, shots)


def tabletop(stage: Set, views: int) -> Layout:
    rng = stage.rng
    sets.room(stage)
    stage.parts = [part for part in stage.parts if part.shell or part.world_from_part[1, 3] > 0.9]
    stage.footprints.clear()
    size = (rng.uniform(1, 2), rng.uniform(0.8, 1.6), 0.04)
    stage.solid(shapes.box(), (0, 0, 0.71), size, stage.surface(0.6, *sets.FLOOR_PATTERNS))
    stage.walls.append(Wall(2, -1, 0.75))
    spots = []
    for index in range(rng.integers(3, 22)):
        spot, size_m = (
            np.r_[rng.normal(0, 0.2 if index else 0.01, 2).clip(-0.35, 0.35), 0.75],
            log_uniform(rng, 0.08, 0.32),
        )
        if stage.claim(spot, np.full(2, 0.3 * size_m)):
            spots.append((spot + [0, 0, stage.thing(spot, size_m, subject=True)[2] / 2], size_m))
    shots = []
    for _ in range(views):
        target, size_m = pick(rng, spots)
        pitch = np.radians(pick(rng, [rng.uniform(3, 35), rng.uniform(15, 85)]))
        shots.append(
            _orbit(
                target,
                size_m * log_uniform(rng, 0.75, 2.4),
                rng.uniform(25, 60),
                rng.normal(0, 0.45),
                pitch,
                "product",
            )
        )
    return _layout("tabletop", stage, shots)


def studio(stage: Set, views: int) -> Layout:
    """Things on seamless paper or on cloth, or held in the air."""
    rng = stage.rng
    sets.backdrop(stage, log_uniform(rng, 0.9, 10), 4)
    foot = np.array([0, 0, pick(rng, [0, 0, 4.0, 4.0, 4.0])])
    if foot[2] and rng.random() < 0.4:
        fabric = replace(stage.surface(1, None, None, "weave"), roughness=1.0, specular=0.0)
        if rng.random() < 0.5:
            fabric = replace(fabric, color=vector(np.full(3, log_uniform(rng, 0.002, 0.04))))
        folds_m = rng.uniform(0.05, 0.4)
        stage.solid(
            shapes.cloth(rng),
            foot - [0, 0, 0.6 * folds_m],
            (5, rng.uniform(1.2, 3), folds_m),
            fabric,
        )
    if stage.catalog.of("body") and rng.random() < 0.2:
        stone = stage.surface(0.4, None, "mottle")
        statue = person(rng, stage.catalog, stage.skin_tone)
        stage.parts += [
            Part(replace(mesh, colors=None), placed(foot, 0, 0.9), stone, True)
            for mesh, _ in statue.pieces
        ]
        reach = pick(rng, [0.4, 0.8, 1.5])
        target = foot + 0.9 * statue.eyes - [0, 0, 0.35 * reach]
    elif rng.random() < 0.25:
        size = np.r_[np.full(2, rng.uniform(0.5, 1)), rng.uniform(0.7, 1)]
        mesh = pick(rng, [shapes.figurine, shapes.figurine, shapes.lump])(rng)
        clay = stage.carved(stage.surface(1, None, None, "mottle"), 1)
        stage.parts.append(Part(mesh, placed(foot, rng.normal(0, 0.6), size), clay, True))
        target, reach = foot + [0, 0, size[2] / 2], 1.0
    else:
        target, reach = foot + [0, 0, stage.thing(foot, 1, subject=True)[2] / 2], 1.0
        for _ in range(pick(rng, [0, 0, 1, 3])):
            stage.thing(
                foot + np.r_[pick(rng, [-1, 1]) * rng.uniform(0.5, 1.1), rng.normal(0, 0.3), 0],
                rng.uniform(0.3, 0.9),
                subject=True,
            )
    shots = [
        _orbit(
            target + rng.normal(0, 0.05 * reach, 3),
            reach * log_uniform(rng, 0.55, 1.2),
            log_uniform(rng, 15, 55),
            rng.normal(0, 0.35),
            np.radians(rng.uniform(-8, 28)),
            "object",
        )
        for _ in range(views)
    ]
    return _layout("studio", stage, shots)


def outdoor(stage: Set, views: int) -> Layout:
    rng = stage.rng
    sets.outdoors(stage)
    shots = []
    for _ in range(views):
        target = pick(rng, stage.sights or [np.array([0, 4, 1])]) + [0, 0, rng.uniform(0, 0.6)]
        eye = np.array(
            [
                target[0] + rng.normal(0, 2),
                min(target[1] - 2.5, 0) - log_uniform(rng, 0.3, 7),
                log_uniform(rng, 0.7, 3),
            ]
        )
        shots.append(Shot(vector(eye), vector(target), rng.uniform(28, 70), "outdoor"))
    return _layout("outdoor", stage, shots, open_air=True)


def people(stage: Set, views: int) -> Layout:
    rng = stage.rng
    eyes, skin_tone = _add_person(stage, np.zeros(3), rng.normal(0, 0.3))
    if rng.random() < 0.15:
        _add_person(
            stage, np.array([pick(rng, [-0.6, 0.6]), rng.uniform(-0.1, 0.5), 0]), rng.normal(0, 0.5)
        )
    stage.claim(np.array([0.0, -3.0]), np.array([1.2, 3.0]))
    setting = pick(
        rng,
        ["room", "room", "room", "paper", "paper", "paper", "wall", "street", "street", "distance"],
    )
    if setting == "room":
        sets.room(stage)
    elif setting == "paper":
        sets.backdrop(stage, log_uniform(rng, 0.45, 4), 1.5)
    elif setting != "distance":
        sets.outdoors(stage)
    if setting == "wall":
        back_m = rng.uniform(0.3, 1.0)
        mesh, depth = pick(rng, [(shapes.box(), 0.2), (shapes.drape(rng), 0.12)])
        stage.solid(
            mesh,
            (0, back_m + 0.1, 0),
            (7, depth, 4),
            stage.surface(1.2, *sets.PROP_PATTERNS, "masonry", "masonry"),
            shell=True,
        )
        stage.walls.append(Wall(1, 1, back_m))
    shots = []
    for _ in range(views):
        framing = pick(
            rng,
            [
                "face",
                "face",
                "bust",
                "bust",
                "bust",
                "half",
                "half" if setting == "distance" else "full",
            ],
        )
        low, high, drop = FRAMINGS[framing]
        half_m = rng.uniform(low, high)
        target = eyes + half_m * (rng.normal(0, [0.13, 0, 0.08]) - [0, 0, drop])
        fov = log_uniform(rng, 18, 50) if half_m < 0.5 else rng.uniform(35, 62)
        shots.append(
            _orbit(target, half_m, fov, rng.normal(0, 0.3), rng.normal(0.03, 0.12), framing)
        )
    return replace(
        _layout("people", stage, shots, setting in ("wall", "street", "distance")),
        skin_tone=skin_tone,
    )


# Scenes take their kinds from this cycle, so every run of twelve has the same shares.
CYCLE: tuple[Callable[[Set, int], Layout], ...] = (
    people,
    room,
    studio,
    people,
    tabletop,
    outdoor,
    people,
    room,
    studio,
    people,
    tabletop,
    room,
)


def make_layout(rng: Rng, catalog: Catalog, index: int, views: int) -> Layout:
    kinds = [kind for kind in CYCLE if kind is not people or catalog.of("body")]
    return kinds[index % len(kinds)](Set(rng, catalog), views)
