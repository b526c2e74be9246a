"""Parts that the geometry decoder and the transformer share."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from unilight.layers import Conv


class Residual(nn.Module):
    """Starts as the identity."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = Conv(width, width), Conv(width, width, gain=0)

    def forward(self, x: Tensor) -> Tensor:
        hidden = self.first(x).permute(0, 2, 3, 1)
        # Without the norm, early steps push every unit far below zero and the branch dies.
        with torch.autocast(x.device.type, enabled=False):
            hidden = F.layer_norm(hidden, hidden.shape[-1:])
        return x + self.second(F.silu(hidden).permute(0, 3, 1, 2))


class Down(nn.Sequential):
    """Halves the resolution."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(Conv(inputs, outputs, 2, 2), nn.SiLU(), Conv(outputs, outputs, gain=2))


class Up(nn.Module):
    """Rises to the resolution of a skip connection and merges it."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.narrow, self.merge = Conv(inputs, outputs, 1), Residual(outputs)

    def forward(self, x: Tensor, skip: Tensor) -> Tensor:
        return self.merge(resized(self.narrow(x), skip) + skip)


def resized(x: Tensor, like: Tensor) -> Tensor:
    with torch.autocast(x.device.type, enabled=False):  # autocast would widen it to 32 bits
        return F.interpolate(x, like.shape[-2:], mode="bilinear")


def frame_grid(like: Tensor) -> Tensor:
    """Pixel centres as 2 x H x W: x rightward and y downward, from -1 to 1 across the frame."""
    y, x = ((2 * torch.arange(side, device=like.device) + 1) / side - 1 for side in like.shape[-2:])
    return torch.stack(torch.meshgrid(x, y, indexing="xy"))


def stacked(*planes: Tensor) -> Tensor:
    """Channels joined in the memory order that convolutions are fastest in."""
    return torch.cat(planes, 1).contiguous(memory_format=torch.channels_last)
