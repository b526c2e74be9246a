"""Teach the transformer to relight by a reference. What it knew before stays as it is."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from bench.attention import short_attention
from bench.embedding.pairs import OPEN_KINDS
from bench.evaluate.scoring import cells
from bench.metrics import fitted_psnr, level
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.train.batches import Views
from bench.train.cases import Cases, Reader, flow_losses
from bench.train.reference_cases import ReferenceCases
from bench.train.replay import Replay
from bench.train.start import started
from relight.decoder import GeometryDecoder
from relight.pipeline import RelightPipeline
from relight.transformer import LightTransformer
from unilight import UniLight
from unilight.backbone import Backbone
from unilight.devices import fast_dtype
from unilight.training import Schedule, make_accelerator, train
from unilight.weights import load_model

REPLAY_SPACING = 8
OPEN_REPEATS = 3  # only open scenes show what a map does


@dataclass(frozen=True)
class ReferenceTask:
    make: ReferenceCases
    training: Views
    validation: Views
    replay: Replay[Cases]

    def losses(self, model: nn.Module, batch: int) -> dict[str, Tensor]:
        cases = self.replay.draw(lambda: self.make(self.training, self.training.files(batch)))
        return flow_losses(model, cases)

    def validate(self, model: nn.Module) -> tuple[dict[str, float], Tensor]:
        assert isinstance(model, LightTransformer)
        pipeline, rows = RelightPipeline.around(model), []
        leads: dict[str, list[Tensor]] = {}
        for name in ("envmap", "text"):
            for files in self.validation.groups:
                cases = self.make(self.validation, files, name)
                assert cases.weights is not None
                conditions, solid = cases.conditions, cases.weights > 0.35
                photo, target = conditions.geometry.photo, cases.target * level(cases.target)
                lit = [layer.on(photo) for layer in (conditions.hinted, pipeline(conditions))]
                given, hint, ours = (fitted_psnr(x * solid, target * solid) for x in (photo, *lit))
                leads.setdefault(f"hint_{name}_db", []).append(hint - given)
                leads.setdefault(f"{name}_db", []).append(ours - given)
                shown = [photo, *(each * level(each) for each in lit), target]
                rows.append(torch.cat([*cells(torch.cat([each[:1] for each in shown]))], 2))
        report = {name: float(torch.cat(values).mean()) for name, values in leads.items()}
        return report, torch.cat(rows, 1)


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    params, folder, views = (
        stage.params["reference"],
        stage.data / "reference",
        stage.data / "views",
    )
    shape, start = (
        stage.data / f"blend/{name}.safetensors" for name in ("geometry", "transformer")
    )
    encoder = stage.data / "tune/model.safetensors"
    accelerator = make_accelerator()
    device, code = accelerator.device, [Path(__file__), Path(__file__).with_stem("reference_cases")]
    with accelerator.main_process_first():
        resume_or_clear(folder, fingerprint(params, *code, shape, start, encoder))
    decoder = load_model(GeometryDecoder, shape)
    backbone = Backbone(decoder.config.backbone).to(device, fast_dtype(device))
    read = Reader(backbone, accelerator.prepare_model(decoder, evaluation_mode=True))
    embedding = UniLight(encoder, device.type)
    torch.manual_seed(0)
    model = LightTransformer.from_config(
        load_model(LightTransformer, start).config | {"_use_default_values": []},
        token_width=embedding.encoder.config.token_width,
        hedging=True,
    )
    model = started(started(model, "transformer", params.get("revision")), "transformer", start)
    for name, weights in model.named_parameters():
        weights.requires_grad_(name.startswith("reference"))
    task = ReferenceTask(
        ReferenceCases(read, embedding, stage.data / "assets"),
        Views(
            device, views / "train", first=params["views"], repeats=OPEN_REPEATS, kinds=OPEN_KINDS
        ),
        Views(device, views / "validation"),
        Replay(params["reuse"], REPLAY_SPACING),
    )
    schedule, curves = Schedule(**params["schedule"]), stage.results / folder.name
    with short_attention(accelerator):
        train(accelerator, model, task, schedule, folder, curves)


if __name__ == "__main__":
    main()
