"""The decoder's work on the backbone's own grid, where a wide network is cheap."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from relight.layers import resized
from unilight.layers import Block, Conv

LAYERS = 3
HEAD_WIDTH = 32
CELLS = 3  # across a token, in the map that it paints


class Trunk(nn.Module):
    """Attention over the frame, which settles its layout. Its outputs start at zero."""

    def __init__(self, features: int, pixels: int, width: int) -> None:
        super().__init__()
        self.read = nn.Sequential(nn.Dropout(0.1), Conv(features, width, 1))
        self.look = Conv(pixels, width, 1, gain=0.3)
        self.neighbours = nn.ModuleList(
            nn.Conv2d(width, width, 3, padding=1, groups=width) for _ in range(LAYERS)
        )
        self.blocks = nn.ModuleList(Block(width, width // HEAD_WIDTH) for _ in range(LAYERS))
        self.norm = nn.LayerNorm(width)
        self.coarse = Conv(width, pixels, 1, gain=0)
        self.paint = nn.Linear(width, pixels // 4 * (2 * CELLS) ** 2)
        self.fine = Conv(pixels // 4, pixels // 2, 1, gain=0)

    def forward(self, features: Tensor, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """A map with a cell for each token, and one that is CELLS times finer."""
        x = self.read(features) + self.look(resized(pixels, features))
        grid = x.shape[2:]
        for neighbours, block in zip(self.neighbours, self.blocks, strict=True):
            tokens = block((x + 0.5 * neighbours(x)).flatten(2).mT)
            x = tokens.unflatten(1, grid).permute(0, 3, 1, 2)
        tokens = self.norm(tokens)
        coarse = self.coarse(tokens.unflatten(1, grid).permute(0, 3, 1, 2))
        return coarse, self.fine(_overlapped(self.paint(tokens), *grid))


def _overlapped(patches: Tensor, rows: int, columns: int) -> Tensor:
    """Each token paints a patch twice its size that fades outward, so no seam shows the grid."""
    fade = (torch.arange(2 * CELLS, device=patches.device) + 0.5).mul(torch.pi / 2 / CELLS).sin()
    window = (fade[:, None] * fade).square().flatten()
    faded = (patches.unflatten(2, (-1, len(window))) * window).flatten(2).mT
    size = (CELLS * rows, CELLS * columns)
    canvas = F.fold(faded, (size[0] + CELLS, size[1] + CELLS), 2 * CELLS, stride=CELLS)
    inner = canvas[..., CELLS // 2 :, CELLS // 2 :][..., : size[0] + 1, : size[1] + 1]
    return F.avg_pool2d(inner.contiguous(memory_format=torch.channels_last), 2, 1)
