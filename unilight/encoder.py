"""UniLight's network: a tower for each modality into one space, and a head for harmonics."""

import math
from typing import Any

import torch
import torch.nn.functional as F
from diffusers import ConfigMixin, ModelMixin
from diffusers.configuration_utils import register_to_config
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from unilight import harmonics, tone
from unilight.backbone import Backbone
from unilight.features import TextBackbone
from unilight.modalities import MODALITIES, PICTURES, Modality, display_of, sized
from unilight.sphere import directions

CELL = 8  # pixels across a token
HEAD_WIDTH = 32
BRIGHTEST = 1000.0  # where a map's log channels reach 1
CHANNELS = {"image": 6, "irradiance": 6, "envmap": 9}


def _block(width: int) -> nn.Module:
    return nn.TransformerEncoderLayer(
        width, width // HEAD_WIDTH, 2 * width, 0.0, "gelu", batch_first=True, norm_first=True
    )


class Tower(nn.Module):
    """Self-attention over a modality's tokens, which learnt queries then summarise."""

    def __init__(self, features: int, width: int, layers: int, tokens: int) -> None:
        super().__init__()
        self.read = nn.Linear(features, width)
        self.blocks = nn.ModuleList(_block(width) for _ in range(layers))
        self.queries = nn.Parameter(torch.randn(1, tokens, width))
        self.norm = nn.LayerNorm(width)
        self.attend = nn.MultiheadAttention(width, width // HEAD_WIDTH, batch_first=True)
        self.finish = nn.Sequential(_block(width), nn.LayerNorm(width))

    def forward(self, x: Tensor, padding: Tensor | None = None) -> Tensor:
        for block in self.blocks:
            x = block(x, src_key_padding_mask=padding)
        x, queries = self.norm(x), self.queries.expand(len(x), -1, -1)
        return self.finish(0.1 * queries + self.attend(queries, x, x, padding, False)[0])


class Pixels(nn.Module):
    """DINOv2 was trained to ignore mirroring and colour, so a tower sees the pixels too."""

    def __init__(self, channels: int, width: int, cells: list[int]) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv2d(channels, width // 4, CELL // 2, CELL // 2),
            nn.GELU(),
            nn.Conv2d(width // 4, width, 2, 2),
        )
        self.places = nn.Parameter(0.3 * torch.randn(1, width, *cells))

    def forward(self, planes: Tensor) -> Tensor:
        return 3 * self.stem(planes) + self.places


def _planes(modality: Modality, linear: Tensor, is_hdr: Tensor) -> Tensor:
    display = 4 * display_of(modality, linear) - 2
    if modality == "envmap":
        log = 6 * linear.clamp(max=BRIGHTEST).log1p() / math.log(BRIGHTEST)
        toward = directions(linear.shape[2]).to(linear).expand_as(linear)
        return torch.cat([display, log * is_hdr[:, None, None, None], toward], 1)
    log = (tone.auto_exposed(linear) + 0.02).log()
    grey = log.mean(1, keepdim=True)
    return torch.cat([display, grey + 1, 4 * (log - grey)[:, ::2]], 1)


class LightEncoder(ModelMixin, ConfigMixin):
    """`pictures` gives each picture modality's `size`, backbone `patch_pixels` and token `cells`.

    With `tuned`, each modality has its own backbone among these weights. Otherwise they are frozen.
    """

    config_name = "config.json"

    @register_to_config
    def __init__(
        self,
        backbone: str | None,
        backbone_width: int,
        text_backbone: str,
        text_width: int,
        pictures: dict[str, Any],
        width: int,
        layers: int,
        tokens: int = 8,
        token_width: int = 512,
        tuned: bool = False,
        sh_degree: int = 3,
    ) -> None:
        super().__init__()
        self.towers = nn.ModuleDict(
            {name: Tower(2 * backbone_width, width, layers, tokens) for name in PICTURES}
            | {"text": Tower(text_width, width, layers + 1, tokens)}
        )
        self.pixels = nn.ModuleDict(
            {name: Pixels(CHANNELS[name], width, pictures[name]["cells"]) for name in PICTURES}
        )
        self.moments = nn.Linear(3 * harmonics.COUNT + 3, width)
        self.project = nn.Linear(width, token_width, bias=False)
        self.head = nn.Linear(tokens * token_width, 3 * (sh_degree + 1) ** 2)
        nn.init.zeros_(self.head.weight)
        self.log_sharpness = nn.Parameter(torch.tensor([math.log(20)]))
        if tuned:
            self.backbones = nn.ModuleDict({name: self.new_backbone(name) for name in MODALITIES})
            self.backbones.requires_grad_(True)

    def new_backbone(self, modality: Modality) -> nn.Module:
        if modality == "text":
            return TextBackbone(self.config.text_backbone)
        return Backbone(self.config.backbone)

    def forward(
        self, modality: Modality, given: Any, features: Any, is_hdr: Tensor | None = None
    ) -> Tensor:
        """B x tokens x token_width, from texts or linear pictures and their backbone's features."""
        tower: Any = self.towers[modality]
        if modality == "text":
            words = F.dropout(pad_sequence(features, True).float(), 0.15, self.training)
            lengths = torch.tensor([len(each) for each in features], device=words.device)
            padding = torch.arange(words.shape[1], device=words.device) >= lengths[:, None]
            return self.project(tower(3 * tower.read(words), padding))
        rows, columns = self.config.pictures[modality]["cells"]
        is_hdr = given.new_ones(len(given)) if is_hdr is None else is_hdr
        x = self.pixels[modality](
            _planes(modality, sized(given, (CELL * rows, CELL * columns)), is_hdr)
        )
        features = F.dropout2d(features.float(), 0.3, self.training)
        read = tower.read(features.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)
        x = (x + F.interpolate(0.5 * read, (rows, columns), mode="bilinear")).flatten(2).mT
        if modality == "envmap":
            # Attention cannot weigh a sun against a sky exactly, so every token is told the sums.
            sh = harmonics.projected(given)
            moments = torch.cat([sh.flatten(1), harmonics.main_direction(sh)], 1)
            x = x + 2 * self.moments(moments)[:, None]
        return self.project(tower(x))

    def harmonics(self, tokens: Tensor) -> Tensor:
        """B x 16 x 3 at the usual degree, of a light whose mean radiance is 1."""
        change = 0.2 * self.head(tokens.flatten(1)).float().unflatten(1, (-1, 3))
        return harmonics.EVEN * torch.cat([1 + change[:, :1], change[:, 1:]], 1)

    def search_basis(self) -> Tensor:
        """Orthonormal columns that span all tokens. In them an index is smaller, and as exact."""
        return torch.linalg.qr(self.project.weight.detach().cpu()).Q
