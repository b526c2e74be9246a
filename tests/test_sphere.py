"""Maps, harmonics and dominant lights against known answers."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from bench.embedding.pairs import lamp_map, map_of
from bench.render.spec import Camera, Sky, placed
from bench.render.studio import Studio
from bench.views import View
from unilight import harmonics, sphere
from unilight.photo import Photo
from unilight.sources import dominant_lights
from unilight.writing import write_picture


def lamp(*position):
    return lamp_map(list(map(float, position)), 0).expand(1, 3, -1, -1)


def main_light(envmap):
    return harmonics.main_direction(harmonics.projected(envmap))[0]


def test_directions_follow_the_convention():
    x, y, z = sphere.directions(8)
    u = (0.5 + x.atan2(-z) / (2 * math.pi))[3]
    torch.testing.assert_close(u, (torch.arange(16) + 0.5) / 16)
    assert y[0].min() > 0.9
    assert float(sphere.solid_angles(8).sum() * 16) == pytest.approx(4 * math.pi)


def test_the_basis_is_orthonormal_and_in_order():
    basis = harmonics.basis(sphere.directions(128))
    products = torch.einsum("ahw,bhw->ab", basis * sphere.solid_angles(128), basis)
    torch.testing.assert_close(products, torch.eye(16), atol=1e-3, rtol=0)
    torch.testing.assert_close(
        harmonics.basis(torch.eye(3))[1:4], 0.48860 * torch.eye(3)[[1, 2, 0]]
    )


def test_the_main_light_is_the_first_moment_and_not_the_peak():
    expected = torch.tensor([3.0, 4, 0]) / 5
    torch.testing.assert_close(
        main_light(3 * lamp(1, 0, 0) + 4 * lamp(0, 1, 0)), expected, atol=5e-3, rtol=0
    )


def test_a_matte_surface_follows_the_cosine():
    normals = sphere.directions(16)
    lit = harmonics.shading(harmonics.projected(lamp(0, 0, 1)), normals)[0, 0]
    torch.testing.assert_close(lit, normals[2].clamp(min=0), atol=0.1, rtol=0)


@given(st.floats(-180, 180), st.floats(-60, 60))
def test_turning_toward_a_light_puts_it_in_the_middle_of_the_view(azimuth, elevation):
    toward = sphere.direction_at(*torch.tensor([azimuth, elevation]).deg2rad())
    ahead = sphere.turned(lamp(*toward), azimuth)
    assert sphere.angles_of(main_light(ahead))[0].abs() < 0.03
    assert sphere.mean_radiance(sphere.shrunk(ahead, 24)).item() == pytest.approx(0.25, rel=0.03)


def test_a_view_spans_ninety_degrees():
    view = sphere.front_view(lamp(0.5, 0.25, -1), 41)[0, 0]
    assert divmod(int(view.argmax()), 41) == (15, 30)


def test_dominant_lights_join_across_the_seam_and_come_strongest_first():
    red = torch.tensor([3.0, 0, 0])[:, None, None]
    behind, left = dominant_lights(red * lamp(-1, 0, 0) + 3 * lamp(0, 0, 1))
    assert behind.direction[2] > 0.99 and left.direction[0] < -0.99
    np.testing.assert_allclose([behind.power, left.power], [[0.75] * 3, [0.75, 0, 0]], atol=0.03)


def test_the_threshold_falls_until_it_finds_a_faint_light():
    (source,) = dominant_lights(1 + 0.001 * lamp(1, 0, 0))
    assert source.direction[0] > 0.99


@pytest.mark.parametrize(("yaw", "tilt"), [(0.0, math.pi / 2), (2.0, 1.1)])
def test_a_cycles_panorama_is_the_map_turned_to_its_camera(tmp_path, yaw, tilt):
    sky = (1 + sphere.directions(32)).permute(1, 2, 0).numpy()
    write_picture(tmp_path / "sky.exr", Photo(sky))
    camera = Camera(placed(yaw=yaw, tilt=tilt), 360, 192, 96)
    studio = Studio(tmp_path, tmp_path, samples=2, denoise=False)
    picture = studio.shoot(camera, Sky("sky.exr", 0.7))["Combined"]
    facts = {
        "ambient": {"map": "sky.exr", "yaw_radians": 0.7, "gain": 1},
        "world_from_camera": camera.world_from_camera.tolist(),
    }
    expected = map_of(View({}, facts), "ambient", tmp_path)[0].permute(1, 2, 0)
    assert np.abs(picture - expected.numpy()).mean() < 0.02
