"""A set of items, mapped from its shards."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor

from bench.embedding.items import BRIEFS
from unilight.harmonics import EVEN, projected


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

    def stacked(self, name: str, indices: Sequence[int]) -> Tensor:
        """Pictures of a modality, or their `_features`."""
        rows = (self._rows[index] for index in indices)
        return torch.stack([tensors[name][row] for tensors, _, row in rows]).float()

    def harmonics(self, indices: Sequence[int]) -> Tensor:
        """The maps', at a mean radiance of 1."""
        sh = projected(self.stacked("envmap", indices))
        return EVEN * sh / sh[:, :1].mean(2, keepdim=True)

    def texts(self, indices: Sequence[int], wording: int = 0, features: bool = False) -> list[Any]:
        """Wording 0 is the full description, and the rest are brief."""
        return [
            tensors[f"text_{place}"] if features else texts[place]
            for tensors, texts, row in (self._rows[index] for index in indices)
            for place in [row * (1 + BRIEFS) + wording]
        ]
