import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from unilight import tone
from unilight.color import linear_rgb, srgb_hex
from unilight.gamut import SRGB
from unilight.photo import Photo


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_every_code_survives_decoding_and_encoding(dtype):
    codes = np.arange(np.iinfo(dtype).max + 1, dtype=dtype).reshape(-1, 1, 1).repeat(3, 2)
    linear = Photo(codes).linear()[0].permute(1, 2, 0).numpy()
    np.testing.assert_array_equal(SRGB.encoded(torch.from_numpy(linear), dtype), codes)


def test_curve_is_srgb_below_the_knee_and_keeps_rising_above_it():
    assert tone.encode(torch.tensor([0.18, 0.5])).tolist() == pytest.approx(
        [0.46136, 0.73536], abs=1e-4
    )
    assert (tone.encode(torch.linspace(0, tone.WHITE, 500)).diff() > 0).all()


def test_colours_have_known_values():
    assert linear_rgb("6500K") == linear_rgb("White") == linear_rgb("#FFF") == (1, 1, 1)
    assert linear_rgb("#808080") == pytest.approx([0.2159] * 3, abs=1e-4)
    # Illuminant A, 2856 K, is (1, 0.448, 0.126) in linear sRGB; D65 lies a little off the locus.
    assert linear_rgb(" 2856 k") == pytest.approx((1, 0.448, 0.126), abs=0.03)


@given(st.integers(2000, 19000))
def test_hotter_is_bluer(kelvin):
    (red, _, blue), (hot_red, _, hot_blue) = (
        linear_rgb(f"{kelvin}K"),
        linear_rgb(f"{kelvin + 500}K"),
    )
    assert hot_blue / hot_red > blue / red


@given(st.binary(min_size=3, max_size=3))
def test_hex_codes_round_trip(code):
    assert srgb_hex(f"#{code.hex()}") == f"#{code.hex()}"
