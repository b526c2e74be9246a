"""DINOv2, which describes a picture patch by patch. It starts frozen."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers import Dinov2Config, Dinov2Model

from unilight.hub import pretrained

TAPS = 4


def normalized(display: Tensor) -> Tensor:
    """By ImageNet's mean and deviation, as pretrained networks expect."""
    mean, std = display.new_tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    return (display - mean) / std


class Backbone(nn.Module):
    """Loaded from the Hugging Face Hub by name. None gives a tiny untrained one, for smoke runs."""

    def __init__(self, name: str | None) -> None:
        super().__init__()
        if name:
            self.model = pretrained(Dinov2Model.from_pretrained, name)
        else:
            with torch.random.fork_rng([]):
                torch.manual_seed(0)
                self.model = Dinov2Model(
                    Dinov2Config(hidden_size=16, num_hidden_layers=TAPS, num_attention_heads=1)
                )
        self.width = self.model.config.hidden_size
        self.requires_grad_(False).eval()

    def forward(self, display: Tensor, patch_pixels: int) -> Tensor:
        """B x 3 x H x W display values to B x TAPS*width x H/patch_pixels x W/patch_pixels."""
        rows, columns = (round(side / patch_pixels) for side in display.shape[2:])
        patch = self.model.config.patch_size
        pixels = F.interpolate(display, (rows * patch, columns * patch), mode="bicubic")
        states = self.model(
            normalized(pixels).to(self.model.dtype), output_hidden_states=True
        ).hidden_states
        stride = (len(states) - 1) // TAPS
        taps = [F.layer_norm(state[:, 1:], (self.width,)) for state in states[stride::stride]]
        return torch.cat(taps, -1).unflatten(1, (rows, columns)).permute(0, 3, 1, 2)
