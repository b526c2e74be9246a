"""A set of items, mapped from its shards, and an encoder's tokens for them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor

from bench.embedding.degrees import projected_to
from bench.embedding.items import BRIEFS
from unilight import tone
from unilight.features import features_of
from unilight.harmonics import levelled
from unilight.modalities import Modality, without_range

LDR_RATE = 0.15


class Items:
    def __init__(self, folder: Path) -> None:
        self._rows: list[tuple[dict[str, Tensor], list[str], int]] = []
        self.kinds: list[str] = []
        for file in sorted(folder.glob("*.safetensors")):
            with safe_open(file, "pt") as opened:
                texts = json.loads(opened.metadata()["texts"])
            tensors = load_file(file)
            self._rows += [(tensors, texts, row) for row in range(len(tensors["image"]))]
            self.kinds += [file.name.partition("_")[0]] * len(tensors["image"])

    def of(self, *kinds: str) -> list[int]:
        return [index for index, kind in enumerate(self.kinds) if kind in kinds]

    def draw(self, count: int, shares: dict[str, float], run: int = 1) -> list[int]:
        """Rows by each kind's share, in runs of neighbours, which show one place or one scene."""
        runs, weights = [], []
        for kind, share in shares.items():
            rows = self.of(kind)
            own = [rows[start : start + run] for start in range(0, len(rows) - run + 1, run)]
            runs += own
            weights += [share / max(1, len(own))] * len(own)
        chosen = torch.tensor(weights).multinomial(-(-count // run))
        return [row for index in chosen.tolist() for row in runs[index]][:count]

    def stacked(self, name: str, indices: Sequence[int]) -> Tensor:
        """Pictures of a modality, or their `_features`."""
        rows = (self._rows[index] for index in indices)
        return torch.stack([tensors[name][row] for tensors, _, row in rows]).float()

    def harmonics(self, indices: Sequence[int], degree: int = 3) -> Tensor:
        """The maps', at a mean radiance of 1."""
        return levelled(projected_to(degree, self.stacked("envmap", indices)))

    def texts(self, indices: Sequence[int], wording: int = 0, features: bool = False) -> list[Any]:
        """Wording 0 is the full description, and the rest are brief."""
        return [
            tensors[f"text_{place}"] if features else texts[place]
            for tensors, texts, row in (self._rows[index] for index in indices)
            for place in [row * (1 + BRIEFS) + wording]
        ]


def _jittered(images: Tensor) -> Tensor:
    """Other exposures, contrasts and grain, so that a stored picture is not learnt by heart."""
    power, gain = torch.rand(2, len(images), 1, 1, 1, device=images.device)
    graded = 0.25 * (4 * images) ** (0.85 + 0.35 * power) * 2 ** (1.2 * gain - 0.7)
    return (graded * (0.05 * torch.randn_like(images[:, :1])).exp()).clamp(max=tone.WHITE)


def tokens_of(
    model: Any, items: Items, rows: list[int], modality: Modality, wording: int = 0
) -> Tensor:
    """An encoder in training gets its pictures varied."""
    given: Any = items.texts(rows, wording) if modality == "text" else None
    is_hdr = None
    if modality != "text":
        given = items.stacked(modality, rows).to(model.device)
    if model.training and modality == "envmap":
        is_hdr = (torch.rand(len(rows), device=model.device) > LDR_RATE).float()
        given = torch.lerp(without_range(given), given, is_hdr[:, None, None, None])
    elif model.training and modality != "text":
        given = _jittered(given)
    if model.config.tuned:
        features = features_of(model.backbones[modality], model.config, modality, given)
    elif modality == "text":
        features = [each.to(model.device) for each in items.texts(rows, wording, True)]
    else:
        features = items.stacked(f"{modality}_features", rows).to(model.device)
    return model(modality, given, features, is_hdr).float()
