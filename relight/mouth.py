"""Where on its outline a lamp glows."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor


@dataclass(frozen=True)
class Mouth:
    """The ellipse of a shade's opening, or of all of a globe, in pixels."""

    centre: tuple[float, float]
    aim: tuple[float, float]  # x right, y down
    half_width: float
    half_depth: float

    @classmethod
    def of(cls, pixels: np.ndarray, aim: tuple[float, float]) -> Mouth:
        """An outline is widest across its opening, and what lies beyond is half of that."""
        axes = np.array([aim, (aim[1], -aim[0])])
        along, across = axes @ pixels.T
        stops = np.linspace(along.min(), along.max(), 33)
        widths = (1 - np.abs(along[:, None] - stops) / 2).clip(0).sum(0) / 2
        level = stops[widths > 0.93 * widths.max()].mean()
        middle = across[np.abs(along - level).argsort()[: 1 + round(2 * widths.max())]].mean()
        half_width = max(float(widths.max()) / 2, 1)
        x, y = (np.array([level, middle]) @ axes).tolist()
        return cls((x, y), aim, half_width, max(float(along.max() - level), 0.15 * half_width, 1))

    def glow(self, like: Tensor) -> Tensor:
        """1 at the centre. An opening is lit to its rim, and a globe mainly around its bulb."""
        y, x = (torch.arange(side, device=like.device) + 0.5 for side in like.shape[2:])
        x, y = x - self.centre[0], y[:, None] - self.centre[1]
        along, across = x * self.aim[0] + y * self.aim[1], x * self.aim[1] - y * self.aim[0]
        squared = (along / self.half_depth).square() + (across / self.half_width).square()
        roundness = min(self.half_depth / self.half_width, 1) ** 4
        return (-(1 + 8 * roundness) * squared - 2 * squared**4).exp()[None, None]
