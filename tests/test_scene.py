"""The public interface, on the shipped weights."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from relight import Edit, Light, Relighter, space, upsampling

LEFT, RIGHT = Light(position=(-1.5, 0.3, 0.9)), Light(position=(1.5, 0.3, 0.9), color="3200K")
lights = st.builds(
    Light,
    position=st.tuples(*[st.floats(-20, 20)] * 3),
    color=st.sampled_from(["white", "2000K", "#2040ff"]),
    intensity=st.floats(0, 1000),
    radius=st.floats(0, 2),
)


def alone(scene, *lights, **options):
    return scene.render(Edit(ambient=0, lights=lights), **options).linear


def test_empty_edit_returns_the_photos_pixels(scene, portrait):
    for joint in (False, True):
        np.testing.assert_array_equal(scene.render(Edit(), joint=joint).to_pil(), portrait)


@settings(max_examples=10)
@given(lights, lights, st.floats(0, 2))
def test_light_adds_linearly(scene, first, second, ambient):
    both = scene.render(Edit(ambient=ambient, lights=[first, second])).linear
    assert both.dtype == np.float32 and np.isfinite(both).all() and both.min() >= 0
    parts = alone(scene, first) + alone(scene, second) + ambient * scene.render(Edit()).linear
    np.testing.assert_allclose(both, parts, rtol=1e-4, atol=1e-6)


def test_colour_and_intensity_scale_a_light(scene):
    red = Light(position=LEFT.position, color=(1, 0.5, 0), intensity=3)
    np.testing.assert_allclose(alone(scene, red), alone(scene, LEFT) * [3, 1.5, 0], rtol=1e-4)


def test_a_face_is_brighter_on_the_side_of_the_light(scene):
    ratio = alone(scene, LEFT)[..., 0] / (alone(scene, RIGHT)[..., 0] + 1e-6)
    assert np.median(ratio[110:150, 115:135]) > 1.5 * np.median(ratio[110:150, 172:192])


def test_a_mirrored_photo_has_mirrored_normals(relighter, portrait):
    plain, mirrored = (
        relighter.open(np.array(portrait)[:, ::step].copy()).geometry.normals for step in (1, -1)
    )
    mirrored = mirrored.flip(3) * torch.tensor([-1, 1, 1])[:, None, None]
    assert (plain - mirrored).abs().mean() < 0.01


def test_sampling_is_repeatable_and_each_setting_counts(relighter, scene, portrait):
    settings = {"steps": 3, "guidance": 1.5, "seed": 7}
    first = alone(scene, LEFT, **settings)
    np.testing.assert_array_equal(alone(relighter.open(portrait), LEFT, **settings), first)
    for change in ({"steps": 2}, {"guidance": 2}, {"seed": 8}):
        assert not np.array_equal(alone(scene, LEFT, **settings | change), first)


def test_joint_pass_is_near_the_layered_result(scene):
    edit = Edit(ambient=0.3, lights=[LEFT, RIGHT])
    layered, joint = (scene.render(edit, joint=joint).linear for joint in (False, True))
    assert 0 < np.abs(joint - layered).mean() < 0.25 * layered.mean()
    with pytest.raises(ValueError, match="up to 3 lights"):
        alone(scene, *[LEFT] * 4, joint=True)


@given(st.floats(0, 1), st.floats(0, 1))
def test_a_click_lands_in_front_of_the_surface_under_it(scene, u, v):
    position, z = scene.light_at(u, v).position, scene.geometry.points[0, 2]
    assert space.project(position, scene.extent, scene.camera_z) == pytest.approx((u, v), abs=1e-6)
    assert (
        z[round(v * (z.shape[0] - 1)), round(u * (z.shape[1] - 1))] < position[2] < scene.camera_z
    )


@pytest.mark.parametrize("shape", [(1, 1), (3, 2500), (1301, 7), (1100, 1001)])
def test_any_size_keeps_its_size(relighter, shape):
    scene = relighter.open(np.random.default_rng(0).integers(0, 256, shape, np.uint8))
    picture = alone(scene, LEFT)
    assert picture.shape == (*shape, 3) and np.isfinite(picture).all()
    assert max(alone(scene, LEFT, max_side=64).shape[:2]) == min(64, max(shape))


def test_strips_leave_no_seam(relighter, scene, portrait, monkeypatch):
    whole = alone(scene, LEFT)
    monkeypatch.setattr(upsampling, "STRIP_PIXELS", 9000)
    np.testing.assert_allclose(alone(relighter.open(portrait), LEFT), whole, rtol=1e-4, atol=1e-6)


def test_known_geometry_replaces_the_estimate(relighter, portrait):
    depth, normals = np.full((30, 31), 2500), np.broadcast_to([0, 0, 2.0], (30, 31, 3))
    depth[0, 0] = 0  # a hole
    scene = relighter.open(portrait, fov=90, depth=depth, normals=normals)
    assert scene.camera_z == pytest.approx(1)
    assert (scene.geometry.depth[..., 16:, :] == 1).all() and scene.geometry.depth.min() > 0
    assert scene.geometry.normals[0, 2].min() == pytest.approx(1)
    with pytest.raises(ValueError, match="depth must be"):
        relighter.open(portrait, depth=np.ones((10, 30)))


@pytest.mark.skipif(not torch.accelerator.is_available(), reason="needs CUDA or MPS")
def test_an_accelerator_gives_the_same_picture(scene, portrait):
    expected = alone(scene, LEFT)
    result = alone(Relighter.load(device="auto").open(portrait), LEFT)
    assert np.abs(result - expected).mean() < 0.05 * expected.mean()


def test_a_dragged_light_changes_the_picture_smoothly(scene):
    path = [Light(position=(x, 0.6, 0.9)) for x in np.linspace(-1.2, -0.9, 11)]
    frames = np.sqrt([alone(scene, light) for light in path])
    steps = np.abs(np.diff(frames, axis=0)).mean((1, 2, 3))
    assert steps.max() < 1.5 * np.median(steps)
    assert steps.sum() < 1.5 * np.abs(frames[-1] - frames[0]).mean()  # little of it is flicker
