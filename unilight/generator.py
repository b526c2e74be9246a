"""The map generator's network: a U-Net that wraps around, with attention to a light's tokens."""

import torch
import torch.nn.functional as F
from diffusers import ConfigMixin, ModelMixin
from diffusers.configuration_utils import register_to_config
from diffusers.models.embeddings import get_timestep_embedding
from torch import Tensor, nn

from unilight.layers import Block, Conv
from unilight.map_code import CHANNELS
from unilight.sphere import directions

CONTEXT = 128


class Ring(nn.Module):
    """A residual block whose convolutions see across the seam. It starts as the identity."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = Conv(width, width), Conv(width, width, gain=0)
        self.context = nn.Linear(CONTEXT, 2 * width)

    def forward(self, x: Tensor, context: Tensor) -> Tensor:
        scale, shift = self.context(context)[:, None, None].chunk(2, 3)
        hidden = self.first(torch.cat([x[..., -2:], x, x[..., :2]], 3)).permute(0, 2, 3, 1)
        with torch.autocast(x.device.type, enabled=False):
            hidden = F.layer_norm(hidden, hidden.shape[-1:])
        hidden = F.silu(torch.addcmul(shift, hidden, 1 + scale)).permute(0, 3, 1, 2)
        return x + self.second(hidden)[..., 2:-2]


class MapGenerator(ModelMixin, ConfigMixin):
    """`widths` are those at a half, a quarter and an eighth of the map's `height`."""

    config_name = "config.json"

    @register_to_config
    def __init__(self, height: int, token_width: int, widths: list[int], layers: int) -> None:
        super().__init__()
        self.read = nn.Linear(token_width, widths[-1])
        self.summary, self.level = nn.Linear(widths[-1], CONTEXT), nn.Linear(64, CONTEXT)
        self.shrinks = nn.ModuleList(
            Conv(fine, coarse, 2, 2)
            for fine, coarse in zip([CHANNELS + 6, *widths], widths, strict=False)
        )
        self.grows = nn.ModuleList(
            Conv(coarse, 4 * fine, 1, gain=0.5)
            for fine, coarse in zip(widths, widths[1:], strict=False)
        )
        self.downs, self.ups = (nn.ModuleList(Ring(each) for each in widths[:2]) for _ in range(2))
        self.place = nn.Linear(3, widths[-1])
        self.blocks = nn.Sequential(*(Block(widths[-1], 4) for _ in range(layers)))
        self.last, self.head = Ring(widths[0]), Conv(widths[0], 4 * CHANNELS, 1, gain=0)

    def forward(self, noisy: Tensor, sigma: Tensor, tokens: Tensor, hint: Tensor) -> Tensor:
        """The clean code. `hint` is the log code of the smooth map with the light's harmonics."""
        light = self.read(F.layer_norm(tokens, tokens.shape[1:]))
        level = self.level(get_timestep_embedding(100 * sigma, 64, max_period=200))
        context = F.silu(self.summary(light.mean(1)) + level)
        toward = directions(noisy.shape[2]).to(noisy).expand_as(hint)
        signal = (1 - sigma)[:, None, None, None]
        x = torch.cat([noisy * (0.2 + signal), hint, toward], 1)
        x, skips = x.contiguous(memory_format=torch.channels_last), []
        for shrink, down in zip(self.shrinks, self.downs, strict=False):
            skips.append(x := down(shrink(x), context))
        x = self.shrinks[-1](x)
        cells = x.flatten(2).mT + self.place(3 * directions(x.shape[2]).to(noisy).flatten(1).T)
        cells = self.blocks(torch.cat([cells, light], 1))[:, : cells.shape[1]]
        x = cells.unflatten(1, x.shape[2:]).permute(0, 3, 1, 2)
        for grow, up in zip(reversed(self.grows), reversed(self.ups), strict=True):
            x = up(F.pixel_shuffle(grow(x), 2) + skips.pop(), context)
        change = F.pixel_shuffle(self.head(self.last(x, context)), 2).float()
        guess = F.pad(hint.clamp(max=2), (0, 0, 0, 0, 0, CHANNELS - 3))
        # Near the end the answer is nearly the input, which the network need not learn to copy.
        return torch.lerp(guess, noisy, signal**4) + change * sigma[:, None, None, None].sqrt()
