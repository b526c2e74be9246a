"""Parts that the geometry decoder and the transformer share."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class Conv(nn.Module):
    """A convolution whose kernel is stored as a matrix, which is what the Muon optimizer takes."""

    def __init__(
        self, inputs: int, outputs: int, size: int = 3, stride: int = 1, gain: float = 1.0
    ) -> None:
        super().__init__()
        fan_in = size * size * inputs
        self.weight = nn.Parameter(gain * torch.randn(outputs, fan_in) / fan_in**0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))
        self.size, self.stride = size, stride

    def forward(self, x: Tensor) -> Tensor:
        kernel = self.weight.unflatten(1, (self.size, self.size, -1)).permute(0, 3, 1, 2)
        return F.conv2d(x, kernel, self.bias, self.stride, (self.size - self.stride + 1) // 2)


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


class Block(nn.Module):
    """Self-attention and a perceptron, on B x tokens x width. Starts as the identity."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.attend = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.expand = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.SiLU())
        self.attended, self.contract = nn.Linear(width, width), nn.Linear(3 * width, width)
        for output in (self.attended, self.contract):
            nn.init.zeros_(output.weight)

    def forward(self, tokens: Tensor) -> Tensor:
        query, key, value = (
            self.attend(tokens).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        )
        tokens = tokens + self.attended(
            F.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        )
        return tokens + self.contract(self.expand(tokens))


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
