"""Colours of light as people write them: a temperature, a hex code, a name or linear RGB."""

import re

import numpy as np
from PIL import ImageColor

RGB = tuple[float, float, float]
KELVIN_RANGE = (1000, 20000)
WHITE_KELVIN = 6500
_RGB_FROM_XYZ = np.array(
    [[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.2040, 1.0570]]
)


def _black_body(kelvin: float) -> np.ndarray:
    """Linear sRGB on the Planckian locus, by Krystek's approximation in CIE 1960 (u, v)."""
    t = kelvin
    u = (0.860117757 + 1.54118254e-4 * t + 1.28641212e-7 * t**2) / (
        1 + 8.42420235e-4 * t + 7.08145163e-7 * t**2
    )
    v = (0.317398726 + 4.22806245e-5 * t + 4.20481691e-8 * t**2) / (
        1 - 2.89741816e-5 * t + 1.61456053e-7 * t**2
    )
    return (_RGB_FROM_XYZ @ [3 * u, 2 * v, 4 - u - 10 * v]).clip(0)


def linear_rgb(color: str | RGB) -> RGB:
    """A temperature's strongest channel is 1, and 6500K is white."""
    if not isinstance(color, str):
        return color
    if temperature := re.fullmatch(r"\s*(\d+(?:\.\d*)?)\s*[kK]\s*", color):
        low, high = KELVIN_RANGE
        if not low <= float(temperature[1]) <= high:
            raise ValueError(f"a temperature must be from {low}K to {high}K")
        rgb = _black_body(float(temperature[1])) / _black_body(WHITE_KELVIN)
        rgb /= rgb.max()
    else:
        try:
            srgb = np.array(ImageColor.getrgb("".join(color.split()))[:3]).clip(0, 255) / 255
        except ValueError:
            raise ValueError(
                "use a temperature such as 3200K, a hex code such as #ffd9a0, or a CSS name"
            ) from None
        rgb = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    red, green, blue = rgb.tolist()
    return red, green, blue


def srgb_hex(color: str | RGB) -> str:
    """How a screen shows the colour."""
    linear = np.array(linear_rgb(color))
    srgb = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return "#" + bytes((255 * srgb).round().astype(np.uint8)).hex()
