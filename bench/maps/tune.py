"""Tune the map encoder on maps estimated from photos. The other modalities stay where they are."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from bench.embedding import scores
from bench.embedding.stored import Items, tokens_of
from bench.embedding.train import RUN, contrast
from bench.maps.estimated import BATCH, generated, stored_tokens
from bench.stage import Stage, fingerprint, resume_or_clear
from unilight import UniLight, tone
from unilight.encoder import LightEncoder
from unilight.features import features_of
from unilight.modalities import MODALITIES
from unilight.training import Schedule, make_accelerator, train
from unilight.weights import load_model

TUNED = ("towers.envmap", "pixels.envmap", "moments")
# The generator and the transformer have learnt true maps' tokens, which must not move.
ANCHOR_WEIGHT = 100.0


@dataclass(frozen=True)
class Estimates:
    items: Items
    rows: list[int]
    tokens: dict[str, Tensor]  # of each modality, before tuning
    maps: Tensor
    features: Tensor

    @classmethod
    @torch.no_grad()
    def of(cls, model: UniLight, items: Items, rows: list[int]) -> Estimates:
        tokens = {name: stored_tokens(model, items, rows, name) for name in MODALITIES}
        maps, encoder = generated(model, tokens["image"]).to(model.encoder.device), model.encoder
        features = [
            features_of(model.backbone("envmap"), encoder.config, "envmap", some)
            for some in maps.split(BATCH)
        ]
        kept = {str(name): each.to(encoder.device) for name, each in tokens.items()}
        return cls(items, rows, kept, maps, torch.cat(features))


@dataclass(frozen=True)
class TuneTask:
    training: Estimates
    validation: Estimates

    def losses(self, model: Any, batch: int) -> dict[str, Tensor]:
        data = self.training
        runs = torch.randperm(len(data.rows) // RUN)[: -(-batch // RUN)]
        chosen = (RUN * runs[:, None] + torch.arange(RUN)).flatten().tolist()
        estimated = model("envmap", data.maps[chosen], data.features[chosen]).float()
        true = tokens_of(model.eval(), data.items, [data.rows[each] for each in chosen], "envmap")
        others = [contrast(model, estimated, each[chosen]) for each in data.tokens.values()]
        old = data.tokens["envmap"][chosen]
        return {
            "contrast": torch.stack(others).mean(),
            "anchor": ANCHOR_WEIGHT * F.mse_loss(true, old) / old.square().mean(),
        }

    def validate(self, model: Any) -> tuple[dict[str, float], Tensor]:
        data = self.validation
        tokens = data.tokens | {"envmap": tokens_of(model, data.items, data.rows, "envmap")}
        table = scores.pair_table(tokens | {"estimated": model("envmap", data.maps, data.features)})
        report = {
            "r1_mean": scores.pair_table(tokens)["mean"]["r1"],
            "r1_with_estimated": scores.mean_with(table, "estimated")["r1"],
        }
        return report, tone.reinhard(torch.cat([*data.maps[::9][:8]], 2))


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    params, folder, accelerator = stage.params["tune"], stage.data / "tune", make_accelerator()
    encoder, generator = (
        stage.data / run / "model.safetensors" for run in ("encoder", "generator")
    )
    with accelerator.main_process_first():
        resume_or_clear(folder, fingerprint(params, Path(__file__), encoder, generator))
    before = UniLight(encoder, accelerator.device.type, generator)
    training, validation = (Items(stage.data / "items" / name) for name in ("train", "validation"))
    torch.manual_seed(0)
    rows = training.draw(params["items"], stage.params["unilight"]["shares"], RUN)
    task = TuneTask(
        Estimates.of(before, training, rows),
        Estimates.of(before, validation, validation.of("real", "rendered")),
    )
    model = load_model(LightEncoder, encoder)
    for name, weights in model.named_parameters():
        weights.requires_grad_(name.startswith(TUNED))
    schedule, curves = Schedule(**params["schedule"]), stage.results / folder.name
    train(accelerator, model, task, schedule, folder, curves)


if __name__ == "__main__":
    main()
