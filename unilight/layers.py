"""Parts that several networks share."""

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
