"""The repairs around the two networks, each on the fault that it is for."""

from dataclasses import replace

import torch
from test_hints import SIDE, wall

from relight.casts import without_casts
from relight.conditions import Lighting, conditions_for
from relight.decoder import Reading
from relight.finishing import finished
from relight.geometry import unit
from relight.hints import Layer
from relight.layers import frame_grid
from relight.structure import structure
from relight.tidying import flattened, snapped

ONES = torch.ones(1, 1, SIDE, SIDE)
X = frame_grid(ONES)[None, :1]
COLUMN = torch.arange(SIDE).expand_as(ONES)


def reading(relief, sky_logit=-5 * ONES):
    return Reading(relief, wall().normals, ONES, ONES, sky_logit, ONES)


def test_an_outline_moves_to_the_photos_edge():
    photo = torch.where(COLUMN < 100, 0.03, 0.6).expand(-1, 3, -1, -1)
    relief = snapped(reading((COLUMN >= 102).float()), photo).relief
    assert relief[..., :100].max() < 0.1 and relief[..., 100:].min() > 0.8


def test_ripples_leave_a_wall_but_a_ball_stays_round():
    rippled, ball = (unit(torch.cat([x, 0 * X, ONES], 1)) for x in (0.04 * (30 * X).sin(), 4 * X))
    assert flattened(rippled, 0 * X)[:, 0, :, 20:-20].abs().max() < 0.01
    assert (flattened(ball, 0 * X) - ball).abs().mean() < 0.02


def test_structure_keeps_a_shadows_edge_and_drops_grain():
    grain = 0.15 * torch.randn(ONES.shape, generator=torch.Generator().manual_seed(0))
    coarse = structure((torch.where(COLUMN < 96, 0.1, 0.6) * grain.exp()).expand(-1, 3, -1, -1))[
        0, 1
    ]
    assert coarse[:, :80].std() < 0.02
    assert (coarse[:, 98] - coarse[:, 93]).mean() > 1.3  # of 1.8


def test_a_blue_shadow_is_not_taken_for_paint():
    shadow = (COLUMN - 96).abs() < 6
    shading = torch.where(shadow, 0.1, 1.0).expand(-1, 3, -1, -1)
    tint = torch.where(shadow, torch.tensor([0.6, 0.9, 1.5])[:, None, None], 1)
    albedo = without_casts(replace(wall(), photo=0.5 * shading * tint, shading=shading)).albedo
    blueness = albedo[:, 2:] / albedo[:, :1]
    assert blueness[shadow].max() < 1.5  # from 2.5
    torch.testing.assert_close(blueness[~shadow], ONES[~shadow])


def test_sheen_becomes_gain_and_keeps_its_brightness():
    geometry, one = wall(), torch.ones(1, 1, 3)
    conditions = conditions_for(geometry, Lighting(0 * one[0], one, one, 0.1 * one[..., 0]))
    before = conditions.hinted
    after = finished(before, conditions, conditions.light_share)
    torch.testing.assert_close(
        after.on(geometry.photo), before.on(geometry.photo), rtol=0.01, atol=0
    )
    assert 0 < after.glow.mean() < 0.4 * before.glow.mean()


def test_a_polished_thing_keeps_the_highlight_that_the_network_faded():
    one, ribs = torch.ones(1, 1, 3), unit(torch.cat([(20 * X).sin(), 0.3 * ONES, ONES], 1))
    for roughness, least, most in ((0.3, 0.8, 1.05), (0.6, 0, 0.01)):
        geometry = replace(wall(), roughness=roughness * ONES, normals=ribs)
        conditions = conditions_for(geometry, Lighting(0 * one[0], one, one, 0.1 * one[..., 0]))
        hinted = conditions.hinted
        after = finished(Layer(hinted.gain, 0 * hinted.glow), conditions, 0 * ONES)
        added = after.on(geometry.photo) - hinted.gain * geometry.photo
        assert least <= added.abs().sum() / hinted.glow.sum() <= most


def test_a_shadow_meets_a_slanted_outline_without_steps():
    desk = COLUMN.mT < 70 + COLUMN / 8
    geometry = replace(wall(), depth=torch.where(desk, 0.8, 1.0))
    light, one = torch.tensor([[[0.0, 2, 1.6]]]), torch.ones(1, 1, 3)
    conditions = conditions_for(geometry, Lighting(0 * one[0], light, one, 0.02 * one[..., 0]))
    under = ~desk & desk.roll(1, 2) & (COLUMN > 30) & (COLUMN < 160)
    before, after = (
        layer.gain[:, :1][under].log().diff().abs().mean()
        for layer in (conditions.hinted, finished(conditions.hinted, conditions, 0 * ONES))
    )
    assert after < 0.7 * before
