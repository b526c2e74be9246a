"""A photo's own RGB space. Its pixels stay in it, so that no colour is clipped on the way.

Light is worked out in linear sRGB, where a colour beyond sRGB has a negative channel.
"""

import io
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np
import pyvips
import torch
from PIL import ImageCms
from torch import Tensor

from unilight import tone

Chromaticities = tuple[float, ...]  # x and y of red, green, blue and white
REC_709 = (0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329)
REC_2020 = (0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329)
BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)
STRIP_VALUES = 1_000_000


@dataclass(frozen=True, eq=False)
class Gamut:
    srgb_from_own: Tensor | None = None  # 3 x 3, on linear values
    curve: np.ndarray | None = None  # a grey ramp of its codes, in sRGB's display values
    profile: bytes | None = None  # ICC
    chromaticities: Chromaticities | None = None  # for linear files, which have no profile

    def to_srgb(self, linear: Tensor) -> Tensor:
        """Of 1 x 3 x H x W values."""
        if self.srgb_from_own is None:
            return linear
        return (self.srgb_from_own @ linear.flatten(2)).view_as(linear)

    def from_srgb(self, linear: Tensor) -> Tensor:
        """Of H x W x 3 values."""
        return linear if self.srgb_from_own is None else linear @ self.srgb_from_own.inverse().T

    @cached_property
    def _tables(self) -> dict[tuple[str, type], np.ndarray]:
        return {}

    def _bent(self, display: np.ndarray, to_srgb: bool) -> np.ndarray:
        if self.curve is None:
            return display
        own = np.linspace(0, 1, len(self.curve))
        return np.interp(display, *((own, self.curve) if to_srgb else (self.curve, own)))

    def decoded(self, codes: np.ndarray) -> np.ndarray:
        """Linear values, in its own primaries."""
        if (key := ("linear", codes.dtype.type)) not in self._tables:
            display = self._bent(np.linspace(0, 1, np.iinfo(codes.dtype).max + 1), True)
            self._tables[key] = tone.decode(torch.from_numpy(display)).float().numpy()
        return self._tables[key].take(codes)

    def encoded(self, linear: Tensor, dtype: type[np.integer]) -> np.ndarray:
        """The inverse of `decoded`. Its table goes by square roots, to be fine near black."""
        top = 2**16 - 1 if dtype is np.uint8 else 2**20 - 1
        if (key := ("codes", dtype)) not in self._tables:
            levels = tone.WHITE * torch.linspace(0, 1, top + 1, dtype=torch.float64).square()
            display = self._bent(tone.encode(levels).numpy(), False)
            self._tables[key] = (np.iinfo(dtype).max * display).round().astype(dtype)
        table = torch.from_numpy(
            self._tables[key].view(np.uint8 if dtype is np.uint8 else np.int16)
        )
        place = linear.clamp(0, tone.WHITE).sqrt_().mul_(top / tone.WHITE**0.5).add_(0.5).int()
        return table.index_select(0, place.flatten()).view(linear.shape).numpy().view(dtype)


SRGB = Gamut()


def display_codes(linear: np.ndarray) -> np.ndarray:
    """8-bit sRGB through the tone curve, a strip at a time to bound memory."""
    strips = torch.from_numpy(linear).split(max(1, STRIP_VALUES // linear[0].size))
    return np.concatenate([SRGB.encoded(strip, np.uint8) for strip in strips])


@cache
def built_in(name: str) -> bytes:
    """The ICC profile "srgb" or "p3"."""
    image = pyvips.Image.black(1, 1, bands=3).copy(interpretation="srgb")
    return bytes(image.icc_transform(name, input_profile="srgb").get("icc-profile-data"))


@cache
def linear_srgb() -> bytes:
    """sRGB's profile with its one shared curve made straight, for files of floats."""
    profile = built_in("srgb")
    start = profile.index(b"para")
    return profile[:start] + b"curv" + bytes(8) + profile[start + 12 :]


def _colorants(profile: bytes) -> np.ndarray | None:
    """XYZ from linear RGB, or None where the profile holds tables instead."""
    own = ImageCms.ImageCmsProfile(io.BytesIO(profile)).profile
    if own.xcolor_space != "RGB " or not own.is_matrix_shaper:
        return None
    colorants = own.red_colorant, own.green_colorant, own.blue_colorant
    return np.array([each[0] for each in colorants if each]).T


def _matrix(srgb_from_own: np.ndarray) -> Tensor | None:
    """Profiles round their numbers, so white is put back on white."""
    if np.allclose(srgb_from_own, np.eye(3), atol=0.003):
        return None
    return torch.from_numpy(srgb_from_own / srgb_from_own.sum(1, keepdims=True)).float()


@lru_cache(8)
def of_profile(profile: bytes) -> Gamut | None:
    """None for a profile that is not three primaries and a curve, such as a printer's."""
    own, srgb = _colorants(profile), _colorants(built_in("srgb"))
    if own is None or srgb is None:
        return None
    codes = np.linspace(0, 65535, 256).astype(np.uint16)
    ramp = pyvips.Image.new_from_array(np.tile(codes[:, None], (1, 1, 3)), interpretation="rgb16")
    ramp.set_type(pyvips.GValue.blob_type, "icc-profile-data", profile)
    curve = ramp.icc_transform("srgb", depth=16).numpy().reshape(-1, 3)[:, 1] / 65535
    is_srgb = np.allclose(curve, codes / 65535, atol=0.003)
    rising = np.maximum.accumulate(curve) + 1e-3 * codes / 65535  # so that it can be inverted
    bent = None if is_srgb else (rising - rising[0]) / (rising[-1] - rising[0])
    return Gamut(_matrix(np.linalg.solve(srgb, own)), bent, profile)


def _cones_from_rgb(chromaticities: Chromaticities) -> np.ndarray:
    """Relative to its own white."""
    x, y = np.reshape(chromaticities, (4, 2)).T
    cones = BRADFORD @ np.stack([x, y, 1 - x - y])
    primaries = cones[:, :3] / cones[:, 3:]
    return primaries * np.linalg.solve(primaries, np.ones(3))


def of_chromaticities(own: Chromaticities) -> Gamut:
    matrix = np.linalg.solve(_cones_from_rgb(REC_709), _cones_from_rgb(own))
    return Gamut(_matrix(matrix), chromaticities=tuple(own))
