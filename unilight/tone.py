"""Between linear light and display values.

The curve is sRGB up to KNEE, then a shoulder that reaches display white at WHITE. It is invertible,
so a photo that is decoded and encoded again keeps its pixels.
"""

import torch
from torch import Tensor

KNEE = 0.6
WHITE = 2.0
_BEND = 1 / (1 - KNEE) - 1 / (WHITE - KNEE)


def srgb_from_linear(linear: Tensor) -> Tensor:
    return torch.where(
        linear <= 0.0031308,
        12.92 * linear,
        1.055 * linear.clamp(min=0.0031308) ** (1 / 2.4) - 0.055,
    )


def linear_from_srgb(srgb: Tensor) -> Tensor:
    return torch.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def linear_from_pq(signal: Tensor) -> Tensor:
    """SMPTE ST 2084, with diffuse white (203 nits) at 1."""
    root = signal ** (1 / 78.84375)
    return 10000 / 203 * ((root - 0.8359375).clamp(min=0) / (18.8515625 - 18.6875 * root)) ** 6.2774


def linear_from_hlg(signal: Tensor) -> Tensor:
    """Hybrid log-gamma's scene light, with diffuse white (a signal of 0.75) at 1."""
    bright = (((signal - 0.55991073) / 0.17883277).exp() + 0.28466892) / 12
    return torch.where(signal <= 0.5, signal.square() / 3, bright) / 0.26496


def encode(linear: Tensor) -> Tensor:
    """Display values from 0 to 1."""
    over = (linear - KNEE).clamp(0, WHITE - KNEE)
    return srgb_from_linear(linear.clamp(0, KNEE) + over / (1 + _BEND * over))


def decode(display: Tensor) -> Tensor:
    flat = linear_from_srgb(display)
    over = (flat - KNEE).clamp(min=0)
    return flat.clamp(max=KNEE) + over / (1 - _BEND * over)


def reinhard(linear: Tensor) -> Tensor:
    """The papers' display transform, in which pictures are scored."""
    return srgb_from_linear(linear / (1 + linear))


def auto_exposed(linear: Tensor) -> Tensor:
    """Reinhard's exposure, which brings each picture's geometric mean to the paper's 0.35."""
    grey = linear.mean(1, keepdim=True)
    floor = 2e-3 * grey.mean((2, 3), keepdim=True) + 1e-30  # or a black sky would decide it
    return linear * (0.35 / (grey + floor).log().mean((2, 3), keepdim=True).exp())
