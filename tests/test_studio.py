"""Spots, softboxes, the sun and negative fill against Cycles, and the other studio controls."""

from dataclasses import replace

import numpy as np
import pytest
from test_render import FLOOR, MATTE

from bench.render import shapes
from bench.render.placement import lamp_for
from bench.render.spec import Camera, Material, Part, Sky, placed, vector
from bench.render.studio import Studio
from relight import Edit, Light
from relight.space import WorldFromCanonical
from unilight.photo import Photo
from unilight.writing import write_picture

UPRIGHT = placed(tilt=np.pi / 2)  # so that a softbox's height is along the world's
CAMERA = Camera(UPRIGHT @ placed((0, 0, 5)), 40.0, 96, 96)
SPACE = WorldFromCanonical.of_view(CAMERA.world_from_camera, 40.0, 5.0)
LUMP = Part(shapes.lump(np.random.default_rng(0)), placed((0.9, -0.7, 0), scale=0.7), MATTE, True)
KEY = Light(position=(-0.6, 0.5, 1.1), radius=0.05)


class Stage:
    """A wall and a lump, in Cycles and as a photo whose shape is known."""

    def __init__(self, folder, relighter):
        write_picture(folder / "even.exr", Photo(np.ones((8, 16, 3), np.float32)))
        self.folder = folder
        passes = self.studio().shoot(CAMERA, Sky("even.exr", 0))
        self.even, normals = passes["Combined"], passes["Normal"] @ UPRIGHT[:3, :3]
        self.scene = relighter.open(0.4 * self.even, depth=passes["Depth"], normals=normals, fov=40)

    def studio(self):
        studio = Studio(self.folder, self.folder, samples=48, denoise=False)
        studio.add(
            [
                replace(each, world_from_part=UPRIGHT @ each.world_from_part)
                for each in (FLOOR, LUMP)
            ]
        )
        return studio

    def cycles(self, light):
        lamp = lamp_for(SPACE, light.position, light.radius)
        aimed = replace(lamp, facing=vector(SPACE.point(light.aim) - lamp.position))
        if light.cone:
            lamp = replace(aimed, cone=(np.radians(light.cone), light.feather))
        if light.size:
            lamp = replace(aimed, watts=lamp.watts / 4, size_m=tuple(map(SPACE.length, light.size)))
        if light.sun:
            width = 2 * np.arcsin(light.radius / np.linalg.norm(light.position))
            lamp = replace(aimed, watts=np.pi, sun_radians=width)
        if light.only:
            lamp = replace(lamp, on_subject=light.only == "subject")
        return self.studio().shoot(CAMERA, lamp=lamp)["Combined"].mean(2)

    def ours(self, light, ambient=0):
        return self.scene.render(Edit(ambient=ambient, lights=[light])).linear.mean(2)


@pytest.fixture(scope="module")
def stage(tmp_path_factory, relighter):
    return Stage(tmp_path_factory.mktemp("studio"), relighter)


@pytest.mark.parametrize(
    "shape",
    [
        {"cone": 60, "feather": 0.1},
        {"cone": 70, "feather": 0.9, "aim": (0.4, 0.2, 0)},
        {"cone": 50, "radius": 0.2},
        {"size": (1.0, 1.0)},
        {"size": (0.4, 1.6), "aim": (0.5, 0, 0)},
        {"sun": True},
    ],
    ids=str,
)
def test_a_shaped_light_matches_cycles(stage, shape):
    """A photo does not tell its paint from its exposure, so a plain light sets the scale."""
    light = Light(**dict(KEY) | shape)
    scale = stage.cycles(KEY).mean() / stage.ours(KEY).mean()
    truth = stage.cycles(light)
    error, unshaped = (
        np.abs(scale * stage.ours(each) - truth).mean() / truth.mean() for each in (light, KEY)
    )
    assert error < 0.2 and error < 0.6 * unshaped


def test_negative_fill_matches_a_black_sphere_in_cycles(stage):
    flag, studio = Light(position=(-1.5, 0, 0.8), radius=0.7, negative=True), stage.studio()
    ball = shapes.sheets(SPACE.length(flag.radius) * shapes.sphere_points(16))
    studio.add([Part(ball, placed(SPACE.point(flag.position)), Material((0, 0, 0), specular=0))])
    truth = (studio.shoot(CAMERA, Sky("even.exr", 0))["Combined"] / stage.even).mean(2)
    ours = stage.ours(flag, 1) / (0.4 * stage.even.mean(2))
    ours, truth = (each.reshape(12, 8, 12, 8).mean((1, 3)) for each in (ours, truth))
    assert truth.min() < 0.75 and np.abs(ours - truth).mean() < 0.25 * (1 - truth).mean()


@pytest.mark.parametrize("only", ["subject", "background"])
def test_a_limited_light_matches_cycles_light_linking(stage, only):
    """As shares of the whole light, which leaves out the error of the light itself."""
    whole = Light(position=(0, 0, 2))
    limited = Light(position=(0, 0, 2), only=only)
    ours, truth = (each(limited) / (each(whole) + 1e-6) for each in (stage.ours, stage.cycles))
    assert (ours[truth > 0.5] > 0.5).mean() > 0.85 and (ours[truth < 0.1] < 0.5).mean() > 0.85


def test_subject_and_background_share_a_light(scene):
    whole, subject, background = (
        scene.render(Edit(ambient=0, lights=[Light(position=(0.3, 0.3, 2), only=only)])).linear
        for only in (None, "subject", "background")
    )
    np.testing.assert_allclose(subject + background, whole, atol=1e-5)
    face, wall = np.s_[90:140, 130:180], np.s_[20:80, 260:290]
    assert subject[face].mean() > 0.95 * whole[face].mean()
    assert subject[wall].mean() < 0.05 * whole[wall].mean()


@pytest.mark.parametrize("lights", [[], [KEY]])
def test_a_stop_of_exposure_doubles_everything(scene, lights):
    once, twice = (scene.render(Edit(lights=lights, exposure=stops)).linear for stops in (0, 1))
    np.testing.assert_allclose(twice, 2 * once, rtol=1e-6)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"aim": (1, 0, 0)}, "aim needs"),
        ({"feather": 1}, "feather needs"),
        ({"sun": True, "cone": 30}, "one of"),
        ({"cone": 30, "aim": (0, 0, 1)}, "itself"),
        ({"sun": True, "position": (0, 0, 0)}, "no direction"),
    ],
)
def test_settings_that_would_do_nothing_are_refused(fields, words):
    with pytest.raises(ValueError, match=words):
        Light(**{"position": (0, 0, 1)} | fields)
