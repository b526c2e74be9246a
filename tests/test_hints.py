"""The analytic hint against geometry with known answers."""

from dataclasses import replace

import pytest
import torch

from relight.geometry import Geometry
from relight.hints import light_hint
from relight.layers import frame_grid
from relight.shadows import visibility

SIDE, CAMERA_Z = 192, 4.0


def wall(card_z=None, sky=False):
    """A wall through the origin, and optionally a card that shows in the frame's middle eighth."""
    ones = torch.ones(1, 1, SIDE, SIDE)
    depth = ones.clone()
    if card_z:
        depth[..., 84:108, 84:108] = 1 - card_z / CAMERA_Z
    facing = torch.cat([0 * ones, 0 * ones, ones], 1)
    lens = torch.full((1, 1, 1, 1), CAMERA_Z), torch.ones(1, 2, 1, 1)
    return Geometry(
        ones.expand(-1, 3, -1, -1) * 0.02,
        depth,
        facing,
        ones,
        ones,
        ones * sky,
        ones,
        *lens,
        0 * ones,
        ones,
        torch.zeros(1, 3, 1, 1),
    )


def seen(geometry, position, radius):
    light = torch.tensor(position).view(1, 3, 1, 1)
    return visibility(geometry, light, torch.full((1, 1, 1, 1), radius))[0, 0]


@pytest.mark.parametrize("position", [(0.0, 0.0, 1.0), (-0.5, 0.3, 2.0), (3.0, 1.0, 6.0)])
def test_wall_follows_the_inverse_square_and_cosine_laws(position):
    geometry, light = wall(), torch.tensor([position])
    gain = light_hint(geometry, light, torch.tensor([0.05])).layer.gain[0, 0]
    distance = (geometry.points[0] - light.view(3, 1, 1)).norm(dim=0)
    torch.testing.assert_close(gain, position[2] / distance**3, rtol=0.04, atol=0)


def test_shadow_falls_where_similar_triangles_put_it():
    shadow = 1 - seen(wall(card_z=0.4), (-2.0, 0.0, 2.0), 0.0)
    assert shadow[:, :80].max() < 0.01
    # The card's far edge is at x = 0.1125, and the light carries it to 0.64.
    assert shadow[96, round(96 * 1.5)] > 0.8
    assert shadow[96, round(96 * 1.75)] < 0.1


def test_a_larger_light_casts_a_softer_shadow():
    hard, soft = (seen(wall(0.4), (-2.0, 0.0, 2.0), radius)[:, 140] for radius in (0.0, 1.0))
    assert soft.diff().abs().max() < 0.6 * hard.diff().abs().max()


def test_sky_ignores_lights():
    layer = light_hint(wall(sky=True), torch.tensor([[0.0, 0, 1]]), torch.tensor([0.1])).layer
    assert not layer.gain.any() and not layer.glow.any()


def test_black_velvet_gets_no_sheen():
    grey = replace(wall(), photo=torch.full((1, 3, SIDE, SIDE), 0.3))
    sheen, on_black = (
        light_hint(geometry, torch.tensor([[0.0, 0, 2]]), torch.tensor([0.1])).layer.glow
        for geometry in (grey, replace(grey, photo=0 * grey.photo))
    )
    assert sheen.min() > 0 and not on_black.any()


def raised(height):
    """A wall with a relief, given as a function of canonical x and y."""
    geometry = wall()
    return replace(geometry, depth=1 - height(*frame_grid(geometry.depth))[None, None] / CAMERA_Z)


def test_a_nose_casts_a_shadow_that_touches_it():
    face = raised(lambda x, y: 0.05 * (-(x**2) / 0.0008 - y**2 / 0.01).exp())
    shadow = 1 - seen(face, (-3.0, 0.0, 1.3), 0.05)[96]
    # Its tip is 0.05 high, so the shadow ends 0.115 to the right, which is 11 pixels.
    assert shadow[100:104].min() > 0.5
    assert shadow[:92].max() < 0.05 and shadow[112:].max() < 0.05


@pytest.mark.parametrize(("half_width", "blocks"), [(0.015, False), (0.3, True)])
def test_light_passes_behind_a_pole_but_not_behind_a_pillar(half_width, blocks):
    upright = raised(lambda x, y: 0.5 * (x.abs() < half_width))
    beside = seen(upright, (-4.0, 0.0, 1.5), 0.0)[96, round(96 * (1.12 + half_width))]
    assert beside < 0.2 if blocks else beside > 0.8


def test_a_slanted_wall_does_not_shadow_itself():
    assert seen(raised(lambda x, y: 0.4 * x), (0.9, 0.5, 1.0), 0.05).min() > 0.9
