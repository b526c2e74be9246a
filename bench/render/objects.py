"""TokenLight's benchmark (A.1): a lone object under a point light, and under its panorama."""

import tempfile
from pathlib import Path

import numpy as np
import OpenEXR

from bench.catalog import Catalog
from bench.render import shapes
from bench.render.chance import Rng, pick
from bench.render.panoramas import level_camera
from bench.render.placement import camera_for, lamp_for
from bench.render.sets import Set
from bench.render.shard import ambient_view
from bench.render.spec import Fixture, Lamp, Material, Part, Shot, Sky, Vector, placed, vector
from bench.render.studio import Studio
from bench.views import VIEW_SETS, View, stored_intensity

DISTANCES = (1.5, 3.0, 6.0, 12.0)  # a light at each, in canonical units
RADIUS = 0.25
MAP_WIDTH = 384
TRIES, LEAST_LIT = 8, 0.1


def panorama(scratch: Path, lamp: Lamp, centre: Vector) -> np.ndarray:
    """The lamp as an emissive sphere of the same power (Eq. 3), as a map for Blender's world."""
    radiance = lamp.watts / (4 * np.pi**2 * lamp.radius_m**2)
    ball = shapes.sheets(lamp.radius_m * shapes.sphere_points(32))
    sphere = Fixture((Part(ball, placed(lamp.position), Material((0, 0, 0), glow=radiance)),), ())
    studio = Studio(scratch, scratch, samples=8, denoise=False)
    studio.install((sphere,))
    return studio.shoot(level_camera(centre, -np.pi / 2, MAP_WIDTH), lamp=sphere)["Combined"]


def as_sky(radiance: np.ndarray, file: Path) -> Sky:
    OpenEXR.File({}, {"RGB": np.ascontiguousarray(radiance, np.float32)}).write(str(file))
    return Sky(str(file), 0.0)


def _position(rng: Rng, distance: float) -> Vector:
    """In front of the object or beside it, and mostly above."""
    azimuth, elevation = np.radians(rng.uniform([-100, -15], [100, 65]))
    across = np.cos(elevation)
    return vector(
        distance * np.r_[across * np.sin(azimuth), np.sin(elevation), across * np.cos(azimuth)]
    )


def render_objects(
    assets: Path, name: str, index: int, long_side: int, params: dict[str, int]
) -> list[View]:
    """The view, with layers `point0`, `pano0` and so on, and then each light's panorama."""
    rng = np.random.default_rng([list(VIEW_SETS).index(name), index])
    stage = Set(rng, Catalog.load(assets, VIEW_SETS[name]))
    centre = vector([0, 0, stage.thing(np.zeros(3), 1, subject=True)[2] / 2])
    shot = Shot(vector(np.add(centre, [0, -2.1, rng.uniform(0, 0.8)])), centre, 39.6, "object")
    camera, sky = camera_for(rng, shot, long_side), Sky(pick(rng, stage.catalog.of("map")).file, 0)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)

        def loaded() -> Studio:
            studio = Studio(assets, scratch, params["samples"])
            studio.add(tuple(stage.parts))
            return studio

        view, space = ambient_view(studio := loaded(), camera, sky, None)
        positions, lamps, solid = [], [], view.layers["sky"][..., 0] < 0.5
        for n, distance in enumerate(DISTANCES):
            for _ in range(TRIES):  # any method matches a black picture
                position = _position(rng, distance)
                lamp = lamp_for(space, position, RADIUS, stored_intensity(position))
                view.layers[f"point{n}"] = studio.shoot(camera, lamp=lamp)["Combined"]
                if (view.layers[f"point{n}"][solid].max(1) > 0.01).mean() > LEAST_LIT:
                    break
            positions.append(position)
            lamps.append(lamp)
        maps = [panorama(scratch, lamp, centre) for lamp in lamps]
        studio = loaded()
        for n, radiance in enumerate(maps):
            under_map = studio.shoot(camera, as_sky(radiance, scratch / f"{n}.exr"))["Combined"]
            view.layers[f"pano{n}"] = under_map * (view.layers["sky"] < 1)  # not the sphere itself
    view.facts["kind"] = "object"
    view.facts["lights"] = [{"position": each, "radius": RADIUS} for each in positions]
    return [view, *(View({"radiance": each}, {}) for each in maps)]
