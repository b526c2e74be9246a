import numpy as np
import OpenEXR
import pytest
from PIL import ExifTags, Image, ImageOps

from relight import Picture
from unilight.images import read_photo

PIXELS = np.random.default_rng(0).integers(0, 256, (12, 18, 3), np.uint8)


def unchanged(photo):
    return Picture(photo, lambda: [(slice(None), photo.unclipped()[0].permute(1, 2, 0))])


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_photos_come_upright(tmp_path, suffix, orientation):
    path, exif = tmp_path / f"é [1].{suffix}", Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(PIXELS).save(path, exif=exif, lossless=True, subsampling=0)
    expected = np.asarray(ImageOps.exif_transpose(Image.open(path)))
    for source in (path, Image.open(path)):
        np.testing.assert_allclose(read_photo(source).pixels, expected, atol=2)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA"])
def test_png_kinds_match_pillow(tmp_path, mode):
    image = Image.fromarray(PIXELS).convert(mode)
    image.save(tmp_path / "in.png")
    np.testing.assert_array_equal(read_photo(tmp_path / "in.png").pixels, image.convert("RGB"))


def test_field_of_view_comes_from_exif(tmp_path):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = 50
    Image.fromarray(PIXELS).save(tmp_path / "in.jpg", exif=exif)
    assert read_photo(tmp_path / "in.jpg").fov_degrees == pytest.approx(39.6, abs=0.05)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_png_keeps_alpha_and_depth(tmp_path, dtype):
    pixels = np.random.default_rng(1).integers(0, np.iinfo(dtype).max, (5, 4, 4), dtype)
    unchanged(read_photo(pixels)).save(tmp_path / "out.PNG")
    saved = read_photo(tmp_path / "out.PNG")
    np.testing.assert_array_equal(np.dstack([saved.pixels, saved.alpha]), pixels)


def test_exr_is_linear(tmp_path):
    linear = np.random.default_rng(2).random((4, 6, 3), np.float32) * 9
    unchanged(read_photo(linear)).save(tmp_path / "out.exr")
    np.testing.assert_array_equal(
        OpenEXR.File(str(tmp_path / "out.exr")).channels()["RGB"].pixels, linear
    )


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
@pytest.mark.parametrize("kept", [0, 0.6])
def test_cut_files_are_refused_by_name(tmp_path, portrait, suffix, kept):
    path = tmp_path / f"cut.{suffix}"
    Image.fromarray(portrait).save(path)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(ValueError, match=f"cut.{suffix}"):
        read_photo(path)


@pytest.mark.parametrize(
    "array", [np.zeros((3, 8, 8)), np.zeros((0, 4)), np.full((2, 2), np.nan), np.zeros((2, 2), int)]
)
def test_bad_arrays_are_refused(array):
    with pytest.raises(ValueError, match="array"):
        read_photo(array)


def test_a_failed_save_leaves_the_old_file_alone(tmp_path):
    (tmp_path / "out.webp").write_bytes(b"old")
    with pytest.raises(ValueError, match="out.webp"):
        unchanged(read_photo(np.zeros((1, 17000), np.uint8))).save(tmp_path / "out.webp")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
