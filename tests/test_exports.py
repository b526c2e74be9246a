"""Layers for compositing, films, and full-size pictures."""

import av
import numpy as np
import OpenEXR
import pytest
from PIL import Image, ImageSequence

from demo.gallery import EXAMPLES
from relight import Edit, Fixture, Light, Sweep

KEY = Light(position=(-1, 0.6, 1), color="3200K", intensity=2)


def test_layers_add_up_and_each_is_its_light_alone(relighter, tmp_path):
    scene, masks = relighter.open(EXAMPLES["Room"].photo), EXAMPLES["Room"].masks
    spot = Light(position=(1, 0.5, 1), cone=40)
    lamps = [Fixture(mask=masks[0], change=-0.5), Fixture(mask=masks[1], change=1)]
    edit = Edit(ambient=0.5, lights=[KEY, spot], fixtures=lamps, exposure=0.5)
    scene.save_layers(edit, tmp_path / "layers.exr")
    channels = OpenEXR.File(str(tmp_path / "layers.exr"), separate_channels=True).channels()

    def layer(name, bands="RGB"):
        return np.dstack([channels[name + band].pixels for band in bands]).astype(np.float32)

    close = {"rtol": 0.003, "atol": 0.003}
    parts = [layer(f"{name}.") for name in ("ambient", "light1", "light2", "fixture1", "fixture2")]
    assert all(part.mean() > 1e-4 for part in parts)
    np.testing.assert_allclose(sum(parts), scene.render(edit).linear, **close)
    np.testing.assert_allclose(layer(""), scene.render(edit).linear, **close)
    alone = scene.render(Edit(ambient=0, lights=[spot], exposure=0.5)).linear
    np.testing.assert_allclose(parts[2], alone, **close)
    photo = scene.render(Edit()).linear
    np.testing.assert_allclose(layer("albedo.") * layer("irradiance."), photo, **close)
    np.testing.assert_allclose(np.linalg.norm(layer("normals.", "XYZ"), axis=2), 1, atol=0.01)
    assert np.median(layer("depth.", "Z")) == pytest.approx(scene.camera_z, rel=0.3)


def frames_of(path):
    if path.suffix == ".gif":
        return [
            np.asarray(each.convert("RGB")) for each in ImageSequence.Iterator(Image.open(path))
        ]
    with av.open(str(path)) as file:
        return [each.to_ndarray(format="rgb24") for each in file.decode(video=0)]


@pytest.mark.parametrize("ending", [".mp4", ".gif"])
def test_a_sweep_follows_its_path_without_flicker(scene, tmp_path, ending):
    edit, way = Edit(ambient=0.2, lights=[KEY]), Sweep(path=[(-1, 0.5, 1), (1, 0.5, 1)], frames=20)
    scene.save_sweep(edit, tmp_path / f"film{ending}", way)
    frames = np.array(frames_of(tmp_path / f"film{ending}"), float)
    assert frames.shape == (20, scene.height, scene.width, 3)
    for index in (0, -1):
        assert np.abs(frames[index] - scene.render(way.edits(edit)[index]).to_pil()).mean() < 5
    patches = frames.reshape(20, 10, 30, 10, 31, 3).mean((2, 4, 5))
    speed, jerk = (np.abs(np.diff(patches, order, axis=0)).mean() for order in (1, 2))
    assert jerk < 0.4 * speed  # flicker would make it twice the speed


def test_a_film_of_odd_size_is_padded_and_bad_sweeps_are_named(scene, tmp_path):
    scene.save_sweep(Edit(), tmp_path / "film.MP4", Sweep(frames=2, max_side=31))
    assert frames_of(tmp_path / "film.MP4")[0].shape == (30, 32, 3)
    with pytest.raises(ValueError, match="no such light"):
        scene.save_sweep(Edit(lights=[KEY]), tmp_path / "a.mp4", Sweep(light=1))
    with pytest.raises(ValueError, match="frames"):
        Sweep(frames=10_000)


def test_a_large_picture_matches_its_preview(relighter, portrait, tmp_path):
    scene = relighter.open(Image.fromarray(portrait).resize((2170, 2100)))
    edit = Edit(ambient=0.2, lights=[KEY])
    scene.render(edit).save(tmp_path / "large.tif")
    large = Image.open(tmp_path / "large.tif")
    np.testing.assert_array_equal(large, scene.render(edit).to_pil())
    preview = np.asarray(scene.render(edit, max_side=310).to_pil(), float)
    assert np.abs(preview - large.reduce(7)).mean() < 2
