"""The repairs around the two networks, each on the fault that it is for."""

from dataclasses import replace

import torch
from test_hints import SIDE, wall

from relight.casts import without_casts
from relight.conditions import Lighting, conditions_for
from relight.decoder import Reading
from relight.finishing import finished
from relight.geometry import unit
from relight.layers import frame_grid
from relight.tidying import evened_sky, flattened, snapped, solid_share

ONES = torch.ones(1, 1, SIDE, SIDE)
X = frame_grid(ONES)[None, :1]
COLUMN = torch.arange(SIDE).expand_as(ONES)


def reading(relief, sky_logit=-5 * ONES):
    return Reading(relief, wall().normals, ONES, ONES, sky_logit)


def test_an_outline_moves_to_the_photos_edge():
    photo = torch.where(COLUMN < 100, 0.03, 0.6).expand(-1, 3, -1, -1)
    relief = snapped(reading((COLUMN >= 102).float()), photo).relief
    assert relief[..., :100].max() < 0.1 and relief[..., 100:].min() > 0.8


def test_ripples_leave_a_wall_but_a_ball_stays_round():
    rippled, ball = (unit(torch.cat([x, 0 * X, ONES], 1)) for x in (0.04 * (30 * X).sin(), 4 * X))
    assert flattened(rippled, 0 * X)[:, 0, :, 20:-20].abs().max() < 0.01
    assert (flattened(ball, 0 * X) - ball).abs().mean() < 0.02


def test_a_doubtful_patch_joins_the_sky_around_it_but_the_subject_does_not():
    near, patch = COLUMN < 60, (COLUMN - 130).abs() < 8
    logit = evened_sky(reading(3.0 * ~near, torch.where(near | patch, -4.0, 7.0)))
    assert logit[patch].min() > 3 and logit[near].max() == -4


def test_a_lawn_is_no_sky_unless_that_is_sure():
    upward = torch.cat([0 * ONES, ONES, 0 * ONES], 1)
    lawn = reading(ONES, 3 * ONES)._replace(normals=upward)
    assert solid_share(lawn).min() == 1
    assert not solid_share(lawn._replace(sky_logit=9 * ONES)).any()
    assert not solid_share(reading(ONES, 3 * ONES)).any()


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
