"""UniLight's Table 1: retrieval by the number of tokens, the harmonics' degree and the seed."""

from pathlib import Path
from typing import Any

import torch
from omegaconf import OmegaConf

from bench.embedding import scores
from bench.embedding.stored import Items, tokens_of
from bench.embedding.train import train_encoder
from bench.evaluate.scoring import write_metrics
from bench.stage import Stage
from unilight.encoder import LightEncoder
from unilight.modalities import MODALITIES
from unilight.training import make_accelerator
from unilight.weights import load_model

BATCH = 64


@torch.no_grad()
def _retrieval(file: Path, items: Items, device: torch.device) -> dict[str, Any]:
    model, rows = load_model(LightEncoder, file).to(device), items.of("real", "rendered")
    parts = [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
    tokens = {
        name: torch.cat([tokens_of(model, items, part, name) for part in parts]).cpu()
        for name in MODALITIES
    }
    return scores.pair_table(tokens)["mean"] | {"r1_interval": scores.r1_interval(tokens)}


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    own, items, accelerator = (
        stage.params["ablate_unilight"],
        stage.data / "items",
        make_accelerator(),
    )
    usual = stage.params["unilight"] | {"revision": None, "schedule": own["schedule"]}
    report = {}
    for name, changes in own["variants"].items():
        params: Any = OmegaConf.to_container(OmegaConf.merge(usual, changes))
        folder = stage.data / "ablate_unilight" / name
        train_encoder(accelerator, params, items, folder, folder / "curves")
        if accelerator.is_main_process:
            file = folder / "model.safetensors"
            report[name] = _retrieval(file, Items(items / "test"), accelerator.device)
    if accelerator.is_main_process:
        write_metrics(stage.results / "unilight/ablations.json", report)


if __name__ == "__main__":
    main()
