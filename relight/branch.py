"""The convolutional way into and out of the transformer's sequence, for one kind of edit."""

import torch
from torch import Tensor, nn

from relight.layers import Down, Up, resized
from unilight.layers import Conv


class Branch(nn.Module):
    """Its first `filters` cues are what its result is blended from. It starts silent."""

    def __init__(
        self, shared: int, cues: int, filters: int, width: int, boldness: float, parts: int = 1
    ) -> None:
        """`boldness` scales the offset, which an edit of small changes needs to be steady.

        It gives an RGB log ratio for each of the light's `parts`.
        """
        super().__init__()
        self.filters, self.boldness = filters, boldness
        widths = [3 * width // 16, width // 4, width // 2, width]
        self.downs = nn.ModuleList(
            Down(fine, coarse)
            for fine, coarse in zip([shared + cues, *widths], widths[:3], strict=False)
        )
        self.tokens = Conv(widths[2], width, 2, 2)
        self.ups = nn.ModuleList(
            Up(coarse, fine) for fine, coarse in zip(widths, widths[1:], strict=False)
        )
        self.head = Conv(widths[0], parts * (5 + filters), gain=0)

    def encode(self, x: Tensor) -> list[Tensor]:
        """Levels at 1/2, 1/4 and 1/8 of the size, and then tokens at 1/16."""
        levels = []
        for down in (*self.downs, self.tokens):
            levels.append(x := down(x))
        return levels

    def decode(self, x: Tensor, levels: list[Tensor], cues: Tensor, signal: Tensor) -> Tensor:
        for up, level in zip(reversed(self.ups), reversed(levels), strict=True):
            x = up(x, level)
        outputs = resized(self.head(x).float().contiguous(), cues)
        outputs = outputs.unflatten(1, (-1, 5 + self.filters))
        offset, tint, slopes = outputs.split([1, 3, self.filters + 1], 2)
        blend = (slopes * torch.cat([cues[:, : self.filters], signal], 1)[:, None]).sum(2, True)
        return (self.boldness * (offset + 0.4 * self.boldness * tint) + blend).flatten(1, 2)
