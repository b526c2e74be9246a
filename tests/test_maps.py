"""Generated maps, and the code that they are drawn in."""

import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from bench.render import shapes
from bench.render.spec import Camera, Material, Part, Sky, placed
from bench.render.studio import Studio
from unilight import UniLight, cli, harmonics, map_code
from unilight.images import read_photo
from unilight.moments import smooth_maps
from unilight.sphere import direction_at, directions, mean_radiance, solid_angles


def sunny(azimuth, elevation, height=48, share=0.7):
    toward = direction_at(*torch.tensor([azimuth, elevation], dtype=torch.float32).deg2rad())
    sun = (torch.einsum("c,chw->hw", toward, directions(height)) - 1).mul(800).exp()
    sun = sun.expand(1, 3, -1, -1)
    return share * sun / mean_radiance(sun) + (1 - share), toward


def main_direction(maps):
    return harmonics.main_direction(harmonics.projected(maps))[0]


def peak_share(maps):
    """Of the light, in the brightest hundredth of texels."""
    power = (maps.mean(1) * solid_angles(maps.shape[2])).flatten()
    return power[maps.mean(1).flatten().topk(len(power) // 100).indices].sum() / power.sum()


def planes(envmap):
    return torch.from_numpy(envmap.linear).permute(2, 0, 1)[None]


@given(st.floats(-180, 180), st.floats(-20, 60))
def test_a_sun_keeps_its_place_and_power_through_the_code(azimuth, elevation):
    envmap, toward = sunny(azimuth, elevation)
    back = map_code.decoded(map_code.encoded(envmap), 192)
    assert main_direction(back) @ toward > 0.998
    assert mean_radiance(back).item() == pytest.approx(1, rel=0.12)
    assert peak_share(back) > 0.6


@given(st.floats(-180, 180), st.floats(-80, 80), st.floats(0, 0.9))
def test_a_smooth_map_is_positive_and_has_the_harmonics(azimuth, elevation, share):
    sh = harmonics.projected(sunny(azimuth, elevation, share=share)[0])
    smooth = smooth_maps(sh, 32)
    assert smooth.min() > 0
    torch.testing.assert_close(harmonics.projected(smooth)[:, :4], sh[:, :4], atol=0.3, rtol=0)


@pytest.fixture(scope="module")
def sunset(model):
    return model.embed(text="hard low sun from the left")


def test_seeds_give_other_maps_of_the_same_light(model, sunset):
    first, again, other = (model.generate_envmap(sunset, 256, seed) for seed in (0, 0, 1))
    np.testing.assert_array_equal(first.linear, again.linear)
    assert np.abs(np.log(first.linear / other.linear)).mean() > 0.1
    for envmap in (first, other):
        assert main_direction(planes(envmap)).numpy() @ sunset.direction > 0.96


def test_a_map_has_a_compact_sun_no_seam_and_even_poles(model):
    light = model.embed(envmap=sunny(180, 30)[0][0].permute(1, 2, 0).numpy())
    maps = planes(model.generate_envmap(light, 512))
    assert maps.max() > 100 and peak_share(maps) > 0.4
    log = maps.log()
    steps = (log - log.roll(1, 3)).abs().mean((0, 1, 2))
    assert steps[0] < 1.5 * steps[[-2, -1, 1, 2]].max()
    assert log[..., [0, -1], :].std(3).max() < 0.03


@pytest.mark.parametrize(("side", "ending"), [("left", "exr"), ("right", "hdr")])
def test_cycles_finds_the_light_on_the_named_side(model, tmp_path, side, ending):
    envmap = model.generate_envmap(model.embed(text=f"hard low sun from the {side}"), 256)
    envmap.save(tmp_path / f"map.{ending}")
    pose = np.eye(4)  # it looks along +x, where Blender puts a map's centre
    pose[:3] = [[0, 0, -1, -4], [-1, 0, 0, 0], [0, 1, 0, 0.5]]
    studio = Studio(tmp_path, tmp_path, samples=16)
    studio.add((Part(shapes.lump(np.random.default_rng(0)), placed(), Material(specular=0.0)),))
    passes = studio.shoot(Camera(pose, 30.0, 32, 32), Sky(f"map.{ending}", 0.0))
    shade, across = passes["Combined"].mean(2), passes["Normal"][..., 1]
    left, right = shade[across > 0.5].mean(), shade[across < -0.5].mean()
    assert (left / right if side == "left" else right / left) > 2


def test_the_command_matches_python_and_keeps_files(model, sunset, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(UniLight, "load", lambda *_: model)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["unilight", "envmap", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code or 0, capsys.readouterr().err

    line = "--text", "hard low sun from the left", "--width", 64, "--seed", 3, "-o"
    assert run(*line, tmp_path / "a.EXR") == (0, "")
    expected = model.generate_envmap(sunset, 64, 3).linear
    np.testing.assert_allclose(read_photo(tmp_path / "a.EXR").pixels, expected, rtol=2e-3)
    for arguments, words in [
        ((*line, tmp_path / "a.EXR"), "--overwrite"),
        ((*line, tmp_path / "b.png"), ".hdr"),
        ((*line, tmp_path / "b.hdr", "--width", 63), "even"),
        (("-o", tmp_path / "b.hdr"), "exactly one"),
    ]:
        code, error = run(*arguments)
        assert code == 1 and words in error
    assert [file.name for file in tmp_path.iterdir()] == ["a.EXR"]
