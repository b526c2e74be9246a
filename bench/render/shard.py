"""Render every view of one scene."""

import tempfile
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from scipy.ndimage import uniform_filter

from bench.catalog import Catalog
from bench.render.chance import Rng, log_uniform, pick
from bench.render.lamp_layouts import make_lamp_layout
from bench.render.layouts import make_layout, people
from bench.render.people import TONES
from bench.render.placement import LightPlacer, camera_for, lamp_for
from bench.render.sets import Set
from bench.render.spec import FIRST_FIXTURE_INDEX, Camera, Lamp, Layout, Shot, Sky, vector
from bench.render.spreads import add_spreads
from bench.render.studio import Studio
from bench.views import LIGHTS, VIEW_SETS, View, stored_intensity
from relight.space import WorldFromCanonical, subject_depth

SKY_DEPTH = 1000.0  # in multiples of the subject's depth
MEAN_LEVEL = 0.25
SMALLEST_FIXTURE = 2e-4  # as a share of the frame


def _blur(image: np.ndarray) -> np.ndarray:
    return uniform_filter(image, (5, 5, 1), mode="nearest").clip(0)


def _diffuse_shading(passes: dict[str, np.ndarray]) -> np.ndarray:
    """Light passes are not denoised, so take the denoised picture's locally diffuse share."""
    diffuse, glossy = (
        _blur(passes[f"{lobe} Color"] * (passes[f"{lobe} Direct"] + passes[f"{lobe} Indirect"]))
        for lobe in ("Diffuse", "Glossy")
    )
    reflected = passes["Combined"] * diffuse / (diffuse + glossy + 1e-9)
    # Dividing by a dark colour would blow up edges, so there the blurred passes take over.
    rough = _blur(passes["Diffuse Direct"] + passes["Diffuse Indirect"])
    trust = np.square(passes["Diffuse Color"])
    return (reflected * passes["Diffuse Color"] + 0.003 * rough) / (trust + 0.003)


def _gain(picture: np.ndarray) -> float:
    return MEAN_LEVEL / max(float(picture.mean()), 1e-6)


def sky_for(rng: Rng, catalog: Catalog, layout: Layout) -> Sky:
    maps = catalog.of("map", "outdoor") if layout.open_air else catalog.of("map")
    return Sky(pick(rng, maps).file, rng.uniform(0, 2 * np.pi))


def _lamp_near_camera(rng: Rng, camera: Camera, shot: Shot) -> Lamp:
    """A flash or a room's own lamp, between the camera and what it looks at."""
    distance = float(np.linalg.norm(np.subtract(shot.eye, shot.target)))
    lamp = lamp_for(
        WorldFromCanonical(np.array(shot.target), camera.world_from_camera[:3, :3], distance),
        vector(rng.uniform([-0.6, 0, 0.1], [0.6, 0.5, 1])),
        log_uniform(rng, 0.01, 0.15),
        log_uniform(rng, 0.1, 8),
    )
    return replace(lamp, color=vector(np.array([1, 0.75, 0.5]) ** rng.uniform(-0.2, 1)))


def ambient_view(
    studio: Studio, camera: Camera, sky: Sky, lamp: Lamp | None
) -> tuple[View, WorldFromCanonical]:
    passes = studio.shoot(camera, sky, lamp, lobes=True)
    depth_m = passes["Depth"]
    distance = min(subject_depth(depth_m[..., 0], depth_m[..., 0] > 4000), 4000)
    roughness, subject, coverage = np.split(passes["surface"], 3, -1)
    normals = passes["Normal"] @ camera.world_from_camera[:3, :3]
    gain = _gain(passes["Combined"])
    layers = {
        "ambient": gain * passes["Combined"],
        "shading": gain * _diffuse_shading(passes),
        "albedo": passes["albedo"],
        "normals": normals / np.linalg.norm(normals, axis=-1, keepdims=True).clip(1e-6),
        "depth": np.minimum(depth_m / distance, SKY_DEPTH),
        "roughness": roughness,
        "subject": subject,
        "sky": 1 - coverage,
    }
    if "Object Index" in passes:
        fixtures = (passes["Object Index"] - FIRST_FIXTURE_INDEX + 1).clip(0)
        layers |= {"fixtures": fixtures, "subject": subject.clip(0, 1) * (fixtures == 0)}
    facts = {
        "fov_degrees": camera.fov_degrees,
        "world_from_camera": camera.world_from_camera.tolist(),
        "subject_depth_m": distance,
        "ambient": asdict(sky) | {"gain": gain, "lamp": lamp and asdict(lamp)},
        "lights": [],
    }
    return View(layers, facts), WorldFromCanonical.of_view(
        camera.world_from_camera, camera.fov_degrees, distance
    )


def _is_blocked(view: View, shot: Shot) -> bool:
    depth_m = view.layers["depth"] * view.facts["subject_depth_m"]
    too_near = depth_m < 0.35 * np.linalg.norm(np.subtract(shot.target, shot.eye))
    return bool(
        too_near.mean() > 0.3
        or np.median(view.layers["ambient"]) < 0.002
        or view.layers["sky"].mean() > 0.92
        or ("fixtures" in view.layers and not _shown_fixtures(view))
    )


def _shown_fixtures(view: View) -> list[int]:
    counts = np.bincount(view.layers["fixtures"].astype(int).ravel())
    return np.flatnonzero(counts[1:] >= SMALLEST_FIXTURE * counts.sum()).tolist()


def _add_fixtures(studio: Studio, camera: Camera, view: View, layout: Layout) -> None:
    shown, numbered = _shown_fixtures(view), view.layers.pop("fixtures")
    view.facts["fixtures"] = [layout.fixtures[index].kind for index in shown]
    for slot, index in enumerate(shown):
        view.layers[f"mask{slot}"] = (numbered == index + 1).astype(np.float32)
        view.layers[f"fixture{slot}"] = studio.shoot(camera, lamp=layout.fixtures[index])[
            "Combined"
        ]


def _add_lights(studio: Studio, lit: list[tuple[Camera, View, LightPlacer]], rng: Rng) -> None:
    wanted = (LIGHTS - len(lit[0][1].facts["lights"])) * lit
    for last_try in (False, False, True):  # a light shut inside something unseen teaches nothing
        drawn = [placer.draw(rng) for _, _, placer in wanted]
        lamps = [
            lamp_for(placer.space, position, radius, stored_intensity(position))
            for (_, _, placer), (position, radius) in zip(wanted, drawn, strict=True)
        ]
        studio.hang(*lamps)
        shut_in = []
        for case, (position, radius), lamp in zip(wanted, drawn, lamps, strict=True):
            camera, view, _ = case
            picture = studio.shoot(camera, lamp=lamp)["Combined"]
            if last_try or (picture > 0.01).mean() > 0.03:
                view.layers[f"light{len(view.facts['lights'])}"] = picture
                view.facts["lights"].append({"position": position, "radius": radius})
            else:
                shut_in.append(case)
        wanted = shut_in


def draw_scene(assets: Path, name: str, index: int, views: int) -> tuple[Rng, Catalog, Layout]:
    """A set's scene by its number, with the generator and the assets that its views go on from."""
    number, tone = divmod(index, TONES) if name == "skin_test" else (index, None)
    rng = np.random.default_rng([list(VIEW_SETS).index(name), number])
    catalog = Catalog.load(assets, VIEW_SETS[name])
    if tone is not None:
        return rng, catalog, people(Set(rng, catalog, tone), 2 * views)
    make = make_lamp_layout if name.startswith("lamps") else make_layout
    return rng, catalog, make(rng, catalog, index, 2 * views)  # spares replace blocked shots


def render_views(
    assets: Path, name: str, index: int, long_side: int, params: dict[str, int]
) -> list[View]:
    rng, catalog, layout = draw_scene(assets, name, index, params["views"])
    has_lights = name not in ("plain", "lamps", "lamps_validation")
    with tempfile.TemporaryDirectory() as scratch:
        studio = Studio(assets, Path(scratch), params["samples"])
        studio.add(layout.parts)
        studio.install(layout.fixtures)
        views: list[View] = []
        lit = []
        shots = list(layout.shots)
        cameras = [camera_for(rng, shot, long_side) for shot in shots]
        lamp_rate = 0 if has_lights or layout.open_air or layout.fixtures else 0.5
        lamps = [
            _lamp_near_camera(rng, camera, shot) if rng.random() < lamp_rate else None
            for camera, shot in zip(cameras, shots, strict=True)
        ]
        studio.hang(*lamps)
        while wanted := params["views"] - len(views):
            shot, camera = shots.pop(), cameras.pop()
            view, space = ambient_view(studio, camera, sky_for(rng, catalog, layout), lamps.pop())
            if len(shots) >= wanted and _is_blocked(view, shot):
                continue
            view.facts.update(kind=layout.kind, framing=shot.framing, skin_tone=layout.skin_tone)
            views.append(view)
            if layout.fixtures:
                _add_fixtures(studio, camera, view, layout)
            if has_lights:
                sky = sky_for(rng, catalog, layout)
                while sky.map == view.facts["ambient"]["map"]:
                    sky = sky_for(rng, catalog, layout)
                second = studio.shoot(camera, sky)["Combined"]
                view.layers["second"] = _gain(second) * second
                view.facts["second"] = asdict(sky) | {"gain": _gain(second)}
                depth_m = view.layers["depth"][..., 0] * view.facts["subject_depth_m"]
                rate = params.get("neighbour_rate", 0)
                lit.append((camera, view, LightPlacer(camera, space, depth_m, layout.walls, rate)))
        if name.startswith("soft"):
            add_spreads(studio, lit, rng, Path(scratch))
        if has_lights:
            _add_lights(studio, lit, rng)
    return views
