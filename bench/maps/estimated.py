"""Maps that the generator estimates from items' photos."""

import torch
from torch import Tensor
from tqdm import tqdm

from bench.embedding.stored import Items, tokens_of
from unilight import UniLight
from unilight.modalities import Modality, scaled

BATCH = 32


@torch.no_grad()
def stored_tokens(model: UniLight, items: Items, rows: list[int], modality: Modality) -> Tensor:
    parts = torch.tensor(rows).split(4 * BATCH)
    return torch.cat([tokens_of(model.encoder, items, x.tolist(), modality).cpu() for x in parts])


def generated(model: UniLight, tokens: Tensor, match: bool = True) -> Tensor:
    """At the size and level that the map encoder takes."""
    height = model.encoder.config.pictures["envmap"]["size"][0]
    maps = [
        model.pipeline(some, model.harmonics(some), height, seed, match)
        for seed, some in enumerate(tqdm(tokens.split(BATCH), "maps", leave=False))
    ]
    return scaled("envmap", torch.cat(maps))
