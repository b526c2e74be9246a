"""Environment maps of our own rooms and streets, by daylight or by one of their lamps."""

import tempfile
from pathlib import Path

import numpy as np

from bench.catalog import Catalog
from bench.render import sets, shapes
from bench.render.chance import Rng, pale, pick
from bench.render.lamp_layouts import lamp_room, lamp_street
from bench.render.sets import Set
from bench.render.spec import Camera, Fixture, Material, Sky, placed
from bench.render.studio import Studio
from bench.views import VIEW_SETS, View

MEAN_LEVEL = 0.25
LAMP_RATE = 0.35
TRIES = 4


def _close_room(stage: Set) -> np.ndarray:
    """Add a ceiling and a fourth wall, often of glass. Returns the half sizes of the floor."""
    height, half_y, half_x = (wall.offset for wall in stage.walls[1:4])
    rng, plaster = stage.rng, Material(pale(stage.rng), 0.9)
    size = (2 * half_x + 0.3, 2 * half_y + 0.3, 0.1)
    stage.solid(shapes.box(), (0, 0, height + 0.01), size, plaster, shell=True)
    sill, lintel = pick(rng, [0.1, 0.8]), rng.uniform(2.1, height)
    for foot, tall in ((0, sill), (lintel, height - lintel)):
        stage.solid(shapes.box(), (0, -half_y, foot), (size[0], 0.15, tall), plaster, shell=True)
    panes = rng.integers(1, 5)
    pier = size[0] / panes * rng.uniform(0.03, 0.6)
    for x in np.linspace(-half_x, half_x, panes + 1):
        stage.solid(shapes.box(), (x, -half_y, 0), (pier, 0.16, height), plaster, shell=True)
    return np.array([half_x, half_y])


def level_camera(position: object, yaw: float, width: int) -> Camera:
    return Camera(placed(position, yaw, tilt=np.pi / 2), 360, width, width // 2)


def _place(rng: Rng, room: np.ndarray | None) -> np.ndarray:
    spot = rng.uniform([-5, 0], [5, 8]) if room is None else room * rng.uniform(-0.6, 0.4, 2)
    return np.r_[spot, rng.uniform(1.1, 1.7)]


def render_panoramas(
    assets: Path, name: str, index: int, width: int, params: dict[str, int]
) -> list[View]:
    rng = np.random.default_rng([list(VIEW_SETS).index(name), index])
    stage, indoors = Set(rng, Catalog.load(assets, VIEW_SETS[name])), index % 5 < 3
    fixtures: tuple[Fixture, ...] = ()
    if index % 5 == 3:
        sets.outdoors(stage)
    else:
        fixtures = (lamp_room if indoors else lamp_street)(stage, 0).fixtures
    room = _close_room(stage) if indoors else None
    views = []
    with tempfile.TemporaryDirectory() as scratch:
        studio = Studio(assets, Path(scratch), params["samples"])
        studio.add(tuple(stage.parts))
        studio.install(fixtures)
        for _ in range(params["views"]):
            for _ in range(TRIES):  # the camera may be inside something
                camera = level_camera(_place(rng, room), rng.uniform(0, 2 * np.pi), width)
                if fixtures and rng.random() < LAMP_RATE:
                    passes = studio.shoot(camera, lamp=pick(rng, fixtures))
                else:
                    sky = pick(rng, stage.catalog.of("map", "outdoor"))
                    passes = studio.shoot(camera, Sky(sky.file, rng.uniform(0, 2 * np.pi)))
                picture, depth_m = passes["Combined"].clip(0), passes["Depth"]
                if (depth_m < 0.4).mean() < 0.1 and np.median(picture) > 0.003 * picture.mean():
                    break
            # A street's roof makes it a car park.
            roofed = (depth_m[: width // 8] < 20).mean() > 0.9
            radiance = picture * MEAN_LEVEL / max(float(picture.mean()), 1e-9)
            views.append(View({"radiance": radiance}, {"indoors": bool(indoors or roofed)}))
    return views
