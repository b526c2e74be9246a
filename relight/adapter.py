"""A small trained path beside a layer of the frozen backbone, which suits its features to shape."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

SCALE = 0.1  # of each token's own size, which grows tenfold through the backbone


class Adapter(nn.Module):
    """Starts silent."""

    def __init__(self, width: int, rank: int) -> None:
        super().__init__()
        self.down, self.up = nn.Linear(width, rank), nn.Linear(rank, width, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, tokens: Tensor, strength: Tensor) -> Tensor:
        """What to add to the layer's output, for B x N x width tokens and B strengths."""
        with torch.autocast(tokens.device.type, enabled=False):
            size = tokens.detach().norm(dim=2, keepdim=True) / tokens.shape[2] ** 0.5
        hidden = F.gelu(self.down((tokens / size).to(self.down.weight.dtype)))
        return self.up(hidden * (SCALE * size * strength[:, None, None])).to(tokens.dtype)
