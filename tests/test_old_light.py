"""The photo's own shadows, highlights and key, on shapes whose paint and light are known."""

from dataclasses import replace

import pytest
import torch
from test_hints import wall
from test_repairs import COLUMN, ONES

from relight.geometry import dot, unit
from relight.glare import without_glare
from relight.hints import Layer
from relight.layers import frame_grid
from relight.moved_key import toward_moved_key, with_key
from relight.old_shadows import without_old_shadows

BAND, SPOT = (COLUMN - 96).abs() < 16, (COLUMN - 96).abs() < 5
GRAIN = (0.08 * torch.randn(ONES.shape, generator=torch.Generator().manual_seed(0))).exp()


def rgb(*values):
    return torch.tensor(values).view(1, 3, 1, 1)


def read_as(photo, shading, **parts):
    colour = {"photo": photo, "shading": shading}
    return replace(
        wall(), **{name: x.expand(1, 3, *ONES.shape[2:]) for name, x in colour.items()}, **parts
    )


def half_read_shadow(paint=0.4, **parts):
    photo = paint * GRAIN * torch.where(BAND, rgb(0.16, 0.2, 0.26), 1)
    return read_as(photo, torch.where(BAND, 0.37, 1.0), **parts)


def test_a_shadow_that_was_half_read_leaves_the_paint_with_its_grain():
    cleared = without_old_shadows(half_read_shadow())
    for picture in (cleared.albedo, cleared.photo * cleared.evening):
        assert picture[..., 86:106].mean() == pytest.approx(0.4, rel=0.12)  # from 0.22 and 0.08
    inside = cleared.albedo[0, :, :, 86:106]
    assert inside[2].mean() / inside[0].mean() < 1.1  # from 1.6
    assert inside[1].log().std() > 0.06


def test_dark_paint_is_not_taken_for_a_shadow():
    striped = read_as(torch.where(BAND, 0.04, 0.5), torch.where(BAND, 0.7, 1.0))
    assert without_old_shadows(striped).albedo[..., 86:106].max() < 0.07


@pytest.mark.parametrize("spared", [{"subject": ONES}, {"sky": ONES}, {"paint": 0.003}])
def test_the_subject_the_sky_and_noise_are_not_lifted(spared):
    given = half_read_shadow(**spared)
    cleared = without_old_shadows(given)
    assert torch.equal(cleared.shading, given.shading) and (cleared.evening == 1).all()


def spotted(paint, white, light):
    return read_as(
        torch.where(SPOT, white, paint), torch.where(SPOT, light, 1.0), roughness=0.5 * ONES
    )


def test_a_clipped_highlight_takes_the_paints_colour_but_white_print_does_not():
    red = rgb(0.5, 0.03, 0.03)
    for white, light, is_highlight in ((2.0, 6.0, True), (0.9, 1.0, False)):
        cleared = without_glare(spotted(red, white, light))
        albedo = cleared.albedo[0, :, 96]
        assert (albedo[0, 96] > 3 * albedo[1, 96]) == is_highlight
        assert (cleared.roughness[..., 96, 80] < 0.35) == is_highlight
        torch.testing.assert_close(albedo[:, 20], red.flatten())


def test_a_highlight_leaves_black_paint_black():
    assert without_glare(spotted(0.02, 2.0, 7.0)).albedo[..., 96].max() < 0.04  # from 0.29


@pytest.mark.parametrize("skin", [rgb(0.6, 0.4, 0.3), rgb(0.3, 0.16, 0.09), rgb(0.12, 0.06, 0.04)])
def test_no_skin_is_polished_by_its_highlight(skin):
    assert (without_glare(spotted(skin, 2.0, 7.0)).roughness == 0.5).all()


def bumps(toward):
    normals = unit(torch.cat([1.2 * (9 * frame_grid(ONES)[None]).sin(), ONES], 1))
    shading = dot(normals, unit(toward)).clamp(min=0) + 0.1
    return read_as(0.4 * shading, shading, normals=normals)


@pytest.mark.parametrize("toward", [rgb(0.0, 0, 1), rgb(-0.6, 0.5, 1), rgb(1.0, 0.2, 0.6)])
def test_the_key_is_found_and_even_light_has_none(toward):
    assert dot(with_key(bumps(toward)).key, unit(toward)) > 0.99
    assert not with_key(replace(bumps(toward), shading=ONES)).key.any()


def test_only_a_far_light_near_the_key_moves_it():
    geometry, near = with_key(bumps(rgb(0.0, 0, 1))), rgb(0.3, 0, 1)
    flat, true = Layer(ONES.expand(1, 3, -1, -1), 0 * ONES), bumps(near).photo
    moved = toward_moved_key(flat, geometry, 20 * near).on(geometry.photo)
    assert (moved - true).abs().mean() < 0.5 * (geometry.photo - true).abs().mean()
    assert moved.mean() == pytest.approx(float(geometry.photo.mean()), rel=1e-4)
    for light in (1.5 * near, rgb(15.0, 0, 5)):
        assert toward_moved_key(flat, geometry, light) is flat
