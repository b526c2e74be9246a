"""An HDR map as the generator draws it: the log of its soft light, and blurred spots for sources.

A sun is one texel with most of the power. In a log picture a small error there would halve the
light. As a spot it covers many texels, and decoding draws it together again.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from unilight.sphere import directions, mean_radiance, resampled, shrunk

CHANNELS = 6
CAP = 6.0  # in mean radiances: what lies above it belongs to a source
DARKEST = 0.01
SPOT_TEXELS = 1.2
SPOT_SCALE = 2.0
FAINTEST_SPOT = 0.25
FOCUS = 7  # a spot's area shrinks by this factor
FOCUS_HEIGHT = 192


def _blurred(maps: Tensor, sigma: float) -> Tensor:
    reach = round(3 * sigma)
    taps = (-torch.arange(-reach, reach + 1).to(maps).square() / (2 * sigma**2)).softmax(0)
    padded = F.pad(F.pad(maps, (reach, reach, 0, 0), "circular"), (0, 0, reach, reach), "replicate")
    return padded.unfold(2, len(taps), 1).matmul(taps).unfold(3, len(taps), 1).matmul(taps)


def log_code(maps: Tensor) -> Tensor:
    """Of about unit size. Colour varies less than level, so it is stretched."""
    log = (maps + DARKEST).log() + 1
    return 0.8 * log + 1.2 * (log - log.mean(1, keepdim=True))


def _from_log_code(code: Tensor) -> Tensor:
    log = code / 2 + 0.75 * code.mean(1, keepdim=True)
    return ((log - 1).exp() - DARKEST).clamp(DARKEST / 10, 2 * CAP)


def encoded(maps: Tensor) -> Tensor:
    maps = maps / mean_radiance(maps)
    soft = maps / (maps.mean(1, keepdim=True) / CAP).clamp(min=1)
    return torch.cat([log_code(soft), _blurred(maps - soft, SPOT_TEXELS).sqrt() / SPOT_SCALE], 1)


def _round_poles(code: Tensor) -> Tensor:
    """A row near a pole is a small circle, so it keeps only the detail that fits on it."""
    across = directions(code.shape[2])[::2, :, :1].norm(dim=0)
    spectrum = torch.fft.rfft(code)
    limit = 1.5 * code.shape[2] * (across - across.min()) + 1e-3
    kept = (-((torch.arange(spectrum.shape[3]) / limit) ** 4)).exp()
    return torch.fft.irfft(spectrum * kept, code.shape[3])


def _enlarged(code: Tensor) -> Tensor:
    margin = 2 * FOCUS_HEIGHT // code.shape[2]
    padded = F.pad(code, (2, 2, 0, 0), "circular")
    size = FOCUS_HEIGHT, 2 * FOCUS_HEIGHT + 2 * margin
    return F.interpolate(padded, size, mode="bicubic")[..., margin:-margin]


def _focused(spots: Tensor, height: int) -> Tensor:
    """Each spot's power moves toward its peak. A broad, even source keeps its shape."""
    peaked = (spots.mean(1, keepdim=True) / 100).double() ** FOCUS
    # A texel shares its power among its neighbours by their `peaked`, so none is lost.
    shared = shrunk(spots.double(), height) / (_blurred(shrunk(peaked, height), 2.0) + 1e-100)
    log_gain = resampled((_blurred(shared, 2.0) + 1e-100).log(), FOCUS_HEIGHT)
    return (peaked * log_gain.exp()).float()


def decoded(code: Tensor, height: int) -> Tensor:
    soft, spots = _enlarged(_round_poles(code)).split(3, 1)
    present = (spots.mean(1, keepdim=True) / FAINTEST_SPOT - 1).clamp(0, 1)
    power = (SPOT_SCALE * spots.clamp(min=0)).square() * present
    return resampled(_from_log_code(soft) + _focused(power, code.shape[2]), height)
