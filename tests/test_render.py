"""Cycles against the conventions."""

from dataclasses import replace

import numpy as np
import pytest

from bench.render import fixtures, objects, shapes
from bench.render.placement import lamp_for
from bench.render.spec import FIRST_FIXTURE_INDEX, Camera, Lamp, Material, Part, placed, vector
from bench.render.studio import Studio
from bench.views import View
from relight.space import WorldFromCanonical, subject_depth

MATTE = Material(roughness=1.0, specular=0.0)
FLOOR = Part(shapes.box(), placed((0, 0, -1), scale=(40, 40, 1)), MATTE)
OVERHEAD = Camera(placed((0, 0, 5)), 40.0, 33, 33)


def shoot(folder, parts, camera, position, radius=0.05, intensity=1.0):
    studio = Studio(folder, folder, samples=384, denoise=False)  # it is not linear
    studio.add(parts)
    depth = studio.shoot(camera)["Depth"][..., 0]
    distance = subject_depth(depth, depth > 1e4)
    space = WorldFromCanonical.of_view(camera.world_from_camera, camera.fov_degrees, distance)
    return studio.shoot(camera, lamp=lamp_for(space, position, radius, intensity))["Combined"]


@pytest.mark.parametrize(("position", "intensity"), [((0, 0, 1), 1), ((-0.5, 0.4, 1.5), 3)])
def test_intensity_matches_the_closed_form(tmp_path, position, intensity):
    picture = shoot(tmp_path, (FLOOR,), OVERHEAD, position, intensity=intensity)
    x, y = np.meshgrid(np.linspace(-32, 32, 33) / 33, np.linspace(32, -32, 33) / 33)
    distance = np.linalg.norm(np.dstack([x, y, 0 * x]) - position, axis=2)
    np.testing.assert_allclose(picture[..., 1], intensity * position[2] / distance**3, rtol=0.03)


def test_a_moved_scaled_and_rotated_scene_renders_the_same(tmp_path):
    parts = FLOOR, Part(shapes.lump(np.random.default_rng(0)), placed(scale=1.4), MATTE)
    light = (-0.9, 0.5, 1.0), 0.3
    similarity = placed((7, -3, 2), yaw=1.1, scale=0.2, tilt=0.7)
    pose = similarity @ OVERHEAD.world_from_camera
    pose[:3, :3] /= 0.2
    moved = tuple(
        replace(part, world_from_part=similarity @ part.world_from_part) for part in parts
    )
    original = shoot(tmp_path, parts, OVERHEAD, *light)
    transformed = shoot(tmp_path, moved, replace(OVERHEAD, world_from_camera=pose), *light)
    assert original.std() > 0.1
    assert np.abs(transformed - original).mean() < 0.02 * original.mean()


def test_a_picture_owes_nothing_to_earlier_scenes_or_other_lamps(tmp_path):
    left, right = (Lamp((x, 0.0, 1.0), 40.0, 0.1) for x in (-1.0, 1.0))
    studio = Studio(tmp_path, tmp_path, samples=2)
    studio.add((FLOOR,))
    alone = studio.shoot(OVERHEAD, lamp=left)["Combined"]
    studio.add((Part(shapes.box(), placed(), MATTE),))
    assert np.abs(studio.shoot(OVERHEAD, lamp=left)["Combined"] - alone).max() > 0.1
    studio = Studio(tmp_path, tmp_path, samples=2)
    studio.add((FLOOR,))
    studio.hang(left, right)
    studio.shoot(OVERHEAD, lamp=right)
    np.testing.assert_allclose(studio.shoot(OVERHEAD, lamp=left)["Combined"], alone, atol=1e-4)


def test_views_round_trip(tmp_path):
    rng = np.random.default_rng(0)
    layers = {"ambient": rng.random((5, 7, 3)), "depth": 1 + rng.random((5, 7, 1))}
    View(layers, {"kind": "room"}).write(tmp_path / "view.exr")
    view = View.read(tmp_path / "view.exr")
    assert view.facts == {"kind": "room"}
    for name, layer in layers.items():
        np.testing.assert_array_equal(view.layers[name], layer.astype(np.float16))


def test_a_shade_shapes_its_fixtures_light_and_each_has_its_own_switch(tmp_path):
    rng = np.random.default_rng(0)
    dome = fixtures.dome(rng, fixtures.aimed((-0.8, 0, 1), (0, 0, -1)), 0.2)
    panel = fixtures.panel(rng, fixtures.aimed((0.8, 0, 1), (0, 0, -1)), (0.1, 0.1), 0.02)
    studio = Studio(tmp_path, tmp_path, samples=64, denoise=False)
    studio.add((FLOOR,))
    studio.install((dome, panel))
    dark = studio.shoot(OVERHEAD)
    assert dark["Combined"].max() == 0 and dark["Object Index"][16, 7] == FIRST_FIXTURE_INDEX
    under_dome, under_panel = (
        studio.shoot(OVERHEAD, lamp=fixture)["Combined"][16, :, 1] for fixture in (dome, panel)
    )
    floor_x = np.linspace(-32, 32, 33) / 33 * 5 * np.tan(np.radians(20))
    bare_bulb = (1 + (floor_x + 0.8) ** 2) ** -1.5
    assert under_dome[11] == pytest.approx(bare_bulb[11], rel=0.1)
    assert under_dome[32] < 0.7 * bare_bulb[32]  # in the rim's penumbra
    assert under_panel[20] == pytest.approx((1 + (floor_x[20] - 0.8) ** 2) ** -2, rel=0.1)


def test_a_lights_panorama_stands_in_for_it_ever_better_with_distance(tmp_path):
    lump = Part(shapes.lump(np.random.default_rng(0)), placed((0, 0, -0.7), scale=1.4), MATTE)
    gaps = []
    for distance in (2, 6, 18):
        lamp = Lamp(vector(distance * np.array([0.6, 0.3, 0.74])), 40 * distance**2, distance / 10)
        sky = objects.as_sky(objects.panorama(tmp_path, lamp, (0, 0, 0)), tmp_path / "map.exr")
        studio = Studio(tmp_path, tmp_path, samples=256, denoise=False)
        studio.add((lump,))
        point, pano = (studio.shoot(OVERHEAD, *how)["Combined"] for how in ((None, lamp), (sky,)))
        gaps.append(np.abs(pano - point).mean() / point.mean())
    assert gaps[0] > 2 * gaps[1] > 3 * gaps[2] and gaps[2] < 0.08
