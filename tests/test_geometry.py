"""Depth from normals, the photo's key light and a lamp's mouth, against known answers."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from test_hints import CAMERA_Z, SIDE, wall

from relight.geometry import dot, unit
from relight.hints import KEY_CUES, light_hint
from relight.integration import integrated_depth
from relight.key_light import key_light
from relight.layers import frame_grid
from relight.mouth import Mouth


def bump(height=0.15, width=0.15):
    """A flat depth map, with the normals of a round hill in its middle."""
    geometry = wall()
    x, y = frame_grid(geometry.depth)
    z = height * (-(x**2 + y**2) / (2 * width**2)).exp()
    normals = torch.stack([x * z / width**2, -y * z / width**2, torch.ones_like(z)])
    return replace(geometry, normals=unit(normals[None]))


def keyed(direction, fill=0.2):
    geometry = bump(0.5, 0.4)
    light = fill + dot(geometry.normals, unit(torch.tensor(direction).view(1, 3, 1, 1)))
    return replace(geometry, shading=light.repeat(1, 3, 1, 1), photo=0.5 * light.repeat(1, 3, 1, 1))


def test_normals_raise_the_relief_that_depth_missed():
    z = CAMERA_Z * (1 - integrated_depth(bump())[0, 0])
    assert z[SIDE // 2, SIDE // 2] - z[SIDE // 2, 40] == pytest.approx(0.15, rel=0.15)


def test_a_step_between_surfaces_is_kept():
    geometry = wall(card_z=0.8)
    torch.testing.assert_close(integrated_depth(geometry), geometry.depth, rtol=0.02, atol=0)


@pytest.mark.parametrize("direction", [(0.5, 0.0, 1.0), (-0.3, 0.5, 1.0)])
def test_the_key_light_is_found(direction):
    key = key_light(keyed(direction))
    assert torch.cosine_similarity(key.direction.flatten(), torch.tensor(direction), 0) > 0.97
    assert key.share > 0.5 > 10 * key_light(wall()).share


def test_at_the_key_the_second_guess_keeps_what_the_normals_missed():
    geometry = keyed((0.3, 0.3, 1.0), fill=0.05)
    geometry.shading[..., 90:94, :] *= 0.3  # a groove
    hint = light_hint(geometry, torch.tensor([[6.0, 6, 20]]), torch.tensor([0.1]))
    first, second = (hint.layer.gain * factor for factor in (1, hint.cues[:, -KEY_CUES].exp()))
    assert first.max() > 3 * first.min() and second.max() < 1.3 * second.min()


def test_a_cone_glows_at_its_opening_and_a_globe_at_its_middle():
    y, x = np.mgrid[:100, :100] + 0.5
    cone = (y > 20) & (y < 60) & (np.abs(x - 50) < 0.75 * (y - 20))
    cone |= ((x - 50) / 30) ** 2 + ((y - 60) / 10) ** 2 < 1
    opening, globe = (
        Mouth.of(np.stack([x[mask], y[mask]], 1), (0.0, 1.0))
        for mask in (cone, np.hypot(x - 50, y - 40) < 20)
    )
    assert opening.centre == pytest.approx((50, 60), abs=2)
    assert (opening.half_width, opening.half_depth) == pytest.approx((30, 10), abs=2)
    assert globe.centre == pytest.approx((50, 40), abs=1)
    glow = opening.glow(torch.zeros(1, 1, 100, 100))[0, 0]
    assert glow[60, 50] > 0.9 and glow[40, 50] < 0.01
