"""What each kind of file keeps: bits, alpha and gamut, but no location."""

import numpy as np
import OpenEXR
import pillow_heif
import pytest
import pyvips
import tifffile
from PIL import ExifTags, Image

from relight import Edit, Light
from unilight import gamut
from unilight.images import read_photo
from unilight.photo import Photo
from unilight.writing import write_picture

RAMP = np.dstack(np.meshgrid(np.linspace(0.1, 0.9, 40), np.linspace(0.1, 0.9, 24)))[
    ..., [0, 1, 0, 1]
]
P3 = gamut.built_in("p3")


def with_gamma(profile, gamma):
    """As Adobe RGB has in place of sRGB's curve."""
    start = profile.index(b"para")
    curve = b"curv" + bytes(7) + b"\1" + round(256 * gamma).to_bytes(2)
    return profile[:start] + curve + profile[start + len(curve) :]


@pytest.mark.parametrize(
    ("ending", "dtype", "error"),
    [
        (".TIFF", np.uint8, 0),
        (".tif", np.uint16, 0),
        (".tif", np.float32, 0),
        (".exr", np.float32, 1e-6),
        (".avif", np.uint8, 0.01),
        (".avif", np.uint16, 0.01),
        (".heic", np.uint8, 0.02),
        (".HEIF", np.uint16, 0.02),
        (".webp", np.uint8, 0.02),
    ],
)
def test_bits_and_alpha_are_kept(tmp_path, ending, dtype, error):
    top = 1 if dtype is np.float32 else np.iinfo(dtype).max
    bands = (RAMP * top).astype(dtype)
    write_picture(tmp_path / f"照片{ending}", read_photo(bands))
    saved = read_photo(tmp_path / f"照片{ending}")
    assert saved.pixels.dtype == dtype
    assert np.abs(np.dstack([saved.pixels, saved.alpha]) / top - bands / top).mean() <= error


@pytest.mark.parametrize("profile", [P3, with_gamma(P3, 2.2)], ids=["p3", "gamma"])
def test_a_wide_gamut_is_read_as_lcms_does_and_written_back_whole(relighter, tmp_path, profile):
    codes = np.random.default_rng(0).integers(0, 256, (16, 24, 3), np.uint8)
    Image.fromarray(codes).save(tmp_path / "in.png", icc_profile=profile)
    scene = relighter.open(tmp_path / "in.png")
    expected = pyvips.Image.new_from_file(tmp_path / "in.png").icc_transform("srgb").numpy()
    under_knee = codes.max(2) < 190
    assert np.abs(np.asarray(scene.render(Edit()).to_pil(), int) - expected)[under_knee].max() <= 3
    picture = scene.render(Edit())
    assert picture.linear.min() >= 0
    picture.save(tmp_path / "out.png")
    np.testing.assert_array_equal(Image.open(tmp_path / "out.png"), codes)
    for ending in ("jpg", "png", "tif", "webp", "avif", "heic"):
        picture.save(tmp_path / f"out.{ending}")
        assert read_photo(tmp_path / f"out.{ending}").gamut.profile == profile


@pytest.mark.parametrize("ending", ["jpg", "png", "tif", "webp", "avif", "heic"])
def test_output_is_tagged_and_has_no_location(tmp_path, ending):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "SOMEWHERE"
    Image.new("RGB", (16, 16)).save(tmp_path / "in.jpg", exif=exif)
    write_picture(tmp_path / f"out.{ending}", read_photo(tmp_path / "in.jpg"))
    image = pyvips.Image.new_from_file(tmp_path / f"out.{ending}")
    assert image.get("icc-profile-data") == gamut.built_in("srgb")
    assert b"SOMEWHERE" in (tmp_path / "in.jpg").read_bytes()
    assert b"SOMEWHERE" not in (tmp_path / f"out.{ending}").read_bytes()


def test_heic_colours_that_are_named_by_number(tmp_path):
    def saved(level, **colours):
        codes = np.full((16, 16, 3), level * 65535, np.uint16)
        pillow_heif.encode("RGB;16", (16, 16), codes.tobytes(), tmp_path / "a.hif", **colours)
        return read_photo(tmp_path / "a.hif")

    assert saved(0.5, color_primaries=12).gamut.profile == P3
    for transfer, white in ((16, 0.5807), (18, 0.75)):
        photo = saved(white, color_primaries=9, transfer_characteristics=transfer)
        np.testing.assert_allclose(photo.linear(), 1, rtol=0.03)


def test_a_raw_file_is_developed(tmp_path):
    mosaic = np.full((64, 96), 2000, np.uint16)
    mosaic[::2, :48:2] = 8000  # the left half's red cells
    tags = [
        (33421, "H", 2, (2, 2)),
        (33422, "B", 4, (0, 1, 1, 2)),
        (50706, "B", 4, (1, 4, 0, 0)),
        (50717, "H", 1, 16383),
        (50728, "2I", 3, (1, 1) * 3),
        (274, "H", 1, 6),
    ]
    tifffile.imwrite(tmp_path / "a.DNG", mosaic, photometric="cfa", extratags=tags)
    photo = read_photo(tmp_path / "a.DNG")
    assert photo.pixels.shape == (96, 64, 3) and photo.pixels.dtype == np.uint16
    (red, green, _), grey = photo.pixels[20, 32].astype(int), photo.pixels[80, 32]
    assert red > 1.5 * green and np.ptp(grey) < 0.05 * grey.mean()
    (tmp_path / "b.nef").write_text("not a picture")
    with pytest.raises(ValueError, match="b.nef"):
        read_photo(tmp_path / "b.nef")


def test_an_exr_shows_its_display_window_in_its_own_primaries(tmp_path):
    header = {
        "dataWindow": (np.int32([2, -1]), np.int32([4, 1])),
        "displayWindow": (np.int32([0, 0]), np.int32([5, 3])),
        "chromaticities": gamut.REC_2020,
    }
    green = np.tile(np.float32([0, 1, 0]), (3, 3, 1))
    OpenEXR.File(header, {"RGB": green}).write(str(tmp_path / "a.exr"))
    photo = read_photo(tmp_path / "a.exr")
    assert (
        photo.pixels.shape == (4, 6, 3) and photo.pixels[:2, 2:5].sum() == photo.pixels.sum() == 6
    )
    np.testing.assert_allclose(photo.unclipped()[0, :, 0, 2], [-0.588, 1.133, -0.101], atol=0.002)
    write_picture(tmp_path / "b.exr", photo)
    np.testing.assert_allclose(read_photo(tmp_path / "b.exr").pixels, photo.pixels, atol=1e-5)


def test_one_pixel_is_relit_into_every_format(relighter, tmp_path):
    scene = relighter.open(np.full((1, 1, 4), 200, np.uint8))
    picture = scene.render(Edit(lights=[Light(position=(0, 0, 1), size=(1, 1), only="subject")]))
    for ending in ("jpg", "png", "tif", "webp", "avif", "heic", "exr", "hdr"):
        picture.save(tmp_path / f"a.{ending}")
        assert read_photo(tmp_path / f"a.{ending}").pixels.shape == (1, 1, 3)


def test_too_many_pixels_are_refused_from_the_header(tmp_path):
    write_picture(tmp_path / "a.jpg", Photo(np.zeros((8, 8, 3), np.uint8)))
    data = bytearray((tmp_path / "a.jpg").read_bytes())
    start = data.index(b"\xff\xc0") + 5
    data[start : start + 4] = (20_000).to_bytes(2) * 2
    with pytest.raises(ValueError, match="20000 x 20000"):
        read_photo(bytes(data))
    with pytest.raises(ValueError, match="not a JPEG"):
        read_photo(b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
