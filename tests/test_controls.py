"""Fixtures and softness through the public interface, on the shipped weights."""

import shutil

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy.ndimage import binary_dilation

from demo.gallery import EXAMPLES
from relight import Edit, Fixture, Light, Relighter
from relight.lamps import bulbs_of
from relight.relighter import SHIPPED_WEIGHTS
from relight.transformer import LightTransformer
from unilight.weights import save_model

LIT, UNLIT = (np.asarray(Image.open(path)) for path in EXAMPLES["Room"].masks[:2])
KEY = Light(position=(1, 0.5, 1))


@pytest.fixture(scope="module")
def room(relighter):
    return relighter.open(EXAMPLES["Room"].photo)


def switched(room, mask, change, ambient=1.0, **fields):
    fixture = Fixture(mask=mask, change=change, **fields)
    return room.render(Edit(ambient=ambient, fixtures=[fixture])).linear


def around(mask):
    return binary_dilation(mask, iterations=120) & ~binary_dilation(mask, iterations=24)


def test_lit_lamps_are_told_from_unlit_and_suggested(room):
    assert room.looks_lit(Fixture(mask=LIT)) and not room.looks_lit(Fixture(mask=UNLIT))
    (u, v), *_ = room.lit_spots()
    assert LIT[int(v * room.height), int(u * room.width)]


def test_no_change_keeps_the_photo(room):
    photo = room.render(Edit()).linear
    for mask, change in ((LIT, 0), (UNLIT, 0), (UNLIT, -1)):
        np.testing.assert_array_equal(switched(room, mask, change), photo)


def test_off_darkens_the_lamp_and_its_pool_and_leaves_no_bright_rim(room):
    photo, off = room.render(Edit()).linear, switched(room, LIT, -1)
    assert off[binary_dilation(LIT, iterations=4)].max() < 0.25 * photo[LIT].mean()
    assert 0.1 < off[around(LIT)].mean() / photo[around(LIT)].mean() < 0.75
    assert (off <= photo + 1e-6).all()


def test_on_lights_the_room(room):
    photo, on = room.render(Edit()).linear, switched(room, UNLIT, 1)
    assert on[around(UNLIT)].mean() > 1.2 * photo[around(UNLIT)].mean()


def test_on_lights_the_lamp(room):
    assert switched(room, UNLIT, 1)[UNLIT].mean() > 3 * room.render(Edit()).linear[UNLIT].mean()


@settings(max_examples=8)
@given(st.floats(0, 1))
def test_dimming_is_linear_away_from_the_lamp(room, part):
    photo, away = room.render(Edit()).linear, around(LIT)
    for mask, change in ((LIT, -1), (LIT, 1), (UNLIT, 1)):
        whole, partly = (switched(room, mask, change * share) - photo for share in (1, part))
        np.testing.assert_allclose(partly[away], part * whole[away], atol=1e-4)


def test_ambient_leaves_a_listed_lamp_its_light(room):
    photo, away = room.render(Edit()).linear, around(LIT)
    alone, off = switched(room, LIT, 0, ambient=0), switched(room, LIT, -1)
    np.testing.assert_allclose((alone + off)[away], photo[away], atol=1e-4)
    assert alone[LIT].mean() > 0.8 * photo[LIT].mean()


def test_a_lit_lamp_takes_a_new_colour(room):
    red, green, blue = switched(room, LIT, 0, ambient=0, color="#4060ff")[around(LIT)].mean(0)
    assert blue > 3 * green > 3 * red


def test_a_second_piece_of_a_mask_gets_its_own_bulb(room):
    both = torch.from_numpy(Fixture(mask=UNLIT | np.roll(UNLIT, 200, 1)).mask.coverage(192, 256))
    left, right = sorted(bulb.position[0] for bulb in bulbs_of(room.geometry, both[None, None]))
    assert right - left > 0.3


def test_one_mask_may_hold_several_lamps(room):
    second = np.roll(UNLIT, 200, axis=1)
    one, both = (switched(room, mask, 1) for mask in (UNLIT, UNLIT | second))
    photo = room.render(Edit()).linear
    assert both[UNLIT].mean() > 2 * photo[UNLIT].mean()
    assert both[second].mean() > 2 * one[second].mean()


def test_all_controls_combine_layered_and_joint(room):
    off, on = Fixture(mask=LIT, change=-1), Fixture(mask=UNLIT, change=1)
    edit = Edit(ambient=0.6, softness=0.5, fixtures=[off], lights=[KEY])
    layered, joint = (room.render(edit, joint=joint).linear for joint in (False, True))
    assert 0 < np.abs(joint - layered).mean() < 0.3 * layered.mean()
    both, away = Edit(fixtures=[off, on]), around(LIT)
    parts = switched(room, LIT, -1) + switched(room, UNLIT, 1, ambient=0)
    np.testing.assert_allclose(room.render(both).linear[away], parts[away], atol=1e-4)
    with pytest.raises(ValueError, match="one fixture"):
        room.render(both, joint=True)


def test_softness_is_continuous(scene):
    photo = scene.render(Edit()).linear
    tiny, softer = (scene.render(Edit(softness=s)).linear - photo for s in (0.01, 1))
    assert 0 < np.abs(tiny).mean() < 0.05 * np.abs(softer).mean()


def test_the_signs_of_softness_pull_apart(scene):
    photo = scene.render(Edit()).linear
    softer, sharper = (scene.render(Edit(softness=s)).linear - photo for s in (1, -1))
    assert np.corrcoef(softer.ravel(), sharper.ravel())[0, 1] < 0


def test_weights_without_controls_still_add_lights(tmp_path, portrait):
    model = LightTransformer(384, 32, 1, 2)
    model._internal_dict = {
        k: v for k, v in model.config.items() if k not in ("controls", "quotient")
    }  # as 0.1 saved
    save_model(model, tmp_path / "transformer.safetensors")
    shutil.copy(SHIPPED_WEIGHTS / "geometry.safetensors", tmp_path)
    scene = Relighter.load(tmp_path).open(portrait)
    assert scene.render(Edit(ambient=0, lights=[KEY])).linear.any()
    with pytest.raises(ValueError, match="only add lights"):
        scene.render(Edit(softness=1))
