"""How far the transformer's answer for a light gives way to the hint's second guess."""

import torch
from torch import Tensor, nn

from relight.hints import KEY_CUES
from relight.layers import resized
from unilight.layers import Conv

# The logit's first weights, on the cosine to the key, the key's share and the log distance.
PRIOR, PRIOR_OFFSET = (8.0, 4.0, 1.5), -11.5


class Quotient(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.read, self.head = Conv(KEY_CUES, width, 2, 2, gain=0), Conv(width, 2, gain=0)
        self.likeness = nn.Parameter(torch.zeros(len(PRIOR), 1, 1))

    def forward(self, x: Tensor, first: Tensor, key_cues: Tensor, log_shadow: Tensor) -> Tensor:
        """`x` holds the head's features, and `first` the log ratio that it answered."""
        logit, shadow = resized(self.head(x).float().contiguous(), first).split(1, 1)
        second, likeness = key_cues[:, :1], key_cues[:, 1:]
        weights = likeness.new_tensor(PRIOR)[:, None, None] + 4 * self.likeness
        logit = logit + (weights * likeness).sum(1, keepdim=True) + PRIOR_OFFSET
        return torch.lerp(first, second + shadow * log_shadow, logit.sigmoid())
