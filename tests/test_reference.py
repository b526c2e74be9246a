"""Relighting by a reference."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from test_maps import sunny

from bench.embedding.pairs import map_of
from bench.evaluate.reference import Lit
from bench.views import View
from demo.finder import GALLERY
from relight import Edit, Fixture, Light, Reference
from relight.backdrop import Backdrop, Matte
from relight.compositing import Composite
from relight.hints import Layer
from relight.probe import Probe
from relight.upsampling import Canvas
from unilight.envmap import Envmap
from unilight.images import read_photo
from unilight.sphere import yawed


def sun(azimuth, elevation=20):
    return sunny(azimuth, elevation, 64, 0.8)[0][0].permute(1, 2, 0).contiguous().numpy()


def lit(scene, **reference):
    return scene.render(Edit(reference=Reference(**reference))).linear


def left_over_right(picture):
    """Of the portrait's cheeks."""
    return picture[115:140, 115:135].mean() / picture[115:140, 175:192].mean()


@given(st.floats(-180, 180), st.floats(-30, 70), st.floats(-360, 360))
def test_a_probe_finds_the_sun_and_turns_as_its_map_does(azimuth, elevation, degrees):
    envmap, toward = sunny(azimuth, elevation, 64)
    probe = Probe.of_map(envmap, torch.zeros(1))
    assert probe.direction[0, 0] @ toward > 0.999 and probe.spread[0, 0] < 0.15
    assert probe.power[0, 0].mean().item() == pytest.approx(4 * 0.7, rel=0.05)
    moved = Probe.of_map(yawed(envmap, degrees), torch.zeros(1))
    assert probe.turned(degrees).direction[0, 0] @ moved.direction[0, 0] > 0.999


def test_light_falls_from_the_side_of_a_map_or_of_words(scene):
    for sides in (
        [{"envmap": sun(-110)}, {"envmap": sun(110)}],
        [{"text": f"warm sunset from the {side}"} for side in ("left", "right")],
    ):
        left, right = (left_over_right(lit(scene, **each)) for each in sides)
        assert left > 1.5 * right


def test_words_give_colour(scene):
    warm, cold = (lit(scene, text=text).mean((0, 1)) for text in ("warm sunset", "cold overcast"))
    assert warm[0] / warm[2] > 1.5 * cold[0] / cold[2]


def test_a_positive_rotation_moves_a_frontal_light_to_the_right(scene):
    turned, placed = lit(scene, envmap=sun(180), rotation=70), lit(scene, envmap=sun(110))
    assert np.abs(turned - placed).mean() < 0.1 * placed.mean()


def test_strength_mixes_and_lights_and_fixtures_add(scene):
    photo, full = scene.render(Edit()).linear, lit(scene, envmap=sun(120))
    np.testing.assert_array_equal(lit(scene, envmap=sun(120), strength=0), photo)
    mixed = lit(scene, envmap=sun(120), strength=0.3)
    np.testing.assert_allclose(mixed, 0.3 * full + 0.7 * photo, atol=1e-4, rtol=1e-3)
    mask = np.zeros(photo.shape[:2], bool)
    mask[20:50, 20:50] = True
    more = {"lights": [Light(position=(-1, 0, 1))]}
    more["fixtures"] = [Fixture(mask=mask, change=1, lit=False)]
    both = scene.render(Edit(reference=Reference(envmap=sun(120)), **more)).linear
    alone = scene.render(Edit(ambient=0, **more)).linear
    np.testing.assert_allclose(both, full + alone, atol=1e-4, rtol=1e-3)


def test_an_editable_reference_looks_like_it(scene):
    edit = Edit(reference=Reference(envmap=sun(-120) * np.float32([1, 0.7, 0.4])))
    fitted = scene.editable(edit)
    assert fitted.reference is None and fitted.lights[0].position[0] < 0
    photo, wanted, ours = (scene.render(each).linear for each in (Edit(), edit, fitted))
    assert np.abs(ours - wanted).mean() < 0.6 * np.abs(photo - wanted).mean()


def test_a_new_sky_shows_between_twigs_and_leaves_no_fringe(scene):
    drawing = Image.new("RGB", (1024, 1024), (110, 160, 240))
    pen = ImageDraw.Draw(drawing)
    pen.rectangle((0, 600, 1024, 1024), (60, 45, 20))
    for x in range(40, 1024, 48):
        pen.line((x, 600, x + 5, 560), (60, 45, 20), 3)
    photo = read_photo(drawing)
    small = torch.nn.functional.avg_pool2d(photo.linear(), 4)
    sky = (torch.arange(256) < 147).float()[:, None].expand(1, 1, 256, 256)
    geometry = replace(scene.geometry, photo=small, sky=sky, depth=1 + 99 * sky)
    red, ones = torch.tensor([0.5, 0, 0]).view(1, 3, 1, 1), torch.ones_like(small)
    backdrop = Backdrop(Matte.of(geometry), ones, red.expand(1, 3, 16, 32))
    result = (
        Canvas(photo, 0 * small[:, :2]).lit(Composite(Layer(ones, 0 * ones), None, backdrop)).linear
    )
    was_sky = np.asarray(drawing)[..., 2] > 200
    assert np.abs(result[was_sky] - [0.5, 0, 0]).max(1).mean() < 0.005
    assert result[..., 2].max() < 0.1
    assert (result[~was_sky, 0] > 0.15).mean() < 0.002


def test_edit_files_keep_references_and_move_with_them(scene, tmp_path):
    (folder := tmp_path / "first").mkdir()
    shutil.copy(GALLERY / "envmap/03.exr", folder)
    references = {
        "file": Reference(envmap=folder / "03.exr", rotation=30, sky=True),
        "array": Reference(envmap=sun(40), strength=0.5),
        "image": Reference(image=Image.open(GALLERY / "image/00.jpg")),
        "text": Reference(text="soft light from above"),
    }
    before = {name: scene.render(Edit(reference=each)).linear for name, each in references.items()}
    for name, reference in references.items():
        Edit(reference=reference).save(folder / f"{name}.json")
    folder.rename(tmp_path / "moved")
    for name, picture in before.items():
        edit = Edit.load(tmp_path / f"moved/{name}.json")
        np.testing.assert_allclose(scene.render(edit).linear, picture, atol=1e-4)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({}, "exactly one"),
        ({"text": "sun", "image": np.ones((8, 8, 3), np.uint8)}, "exactly one"),
        ({"text": " "}, "no words"),
        ({"envmap": "nowhere.exr"}, "no file"),
        ({"envmap": np.ones((8, 8, 3), np.float32)}, "twice as wide"),
        ({"text": "sun", "strength": 2}, "strength"),
    ],
)
def test_a_bad_reference_is_named(scene, fields, words):
    with pytest.raises(ValueError, match=words):
        lit(scene, **fields)


def test_headings_turn_one_views_map_into_anothers(tmp_path):
    Envmap(sun(50)).save(tmp_path / "map.exr")
    views = []
    for camera, yaw in ((0.3, 1.0), (2.0, -0.4)):
        sine, cosine = float(np.sin(camera)), float(np.cos(camera))
        pose = [[sine, 0, -cosine, 0], [-cosine, 0, -sine, 0], [0, 1, 0, 0]]
        sky = {"map": "map.exr", "yaw_radians": yaw, "gain": 1}
        views.append(Lit(View({}, {"world_from_camera": pose, "second": sky}), "second"))
    first, second = (
        Probe.of_map(map_of(x.view, "second", tmp_path), torch.zeros(1)) for x in views
    )
    turned = first.turned(views[1].heading_degrees - views[0].heading_degrees)
    assert turned.direction[0, 0] @ second.direction[0, 0] > 0.999
