"""Train the transformer to add lights, on the scout's hints."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from bench.metrics import fitted_psnr, level
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.train.batches import Batch, Views, validate_on
from bench.train.cases import Cases, Scout, flow_losses
from bench.train.light_cases import CASES, light_cases
from bench.train.replay import Replay
from bench.train.start import restore
from relight.decoder import GeometryDecoder
from relight.pipeline import RelightPipeline
from relight.transformer import LightTransformer
from unilight import tone
from unilight.backbone import Backbone
from unilight.devices import fast_dtype
from unilight.training import Schedule, make_accelerator, train
from unilight.weights import load_model


@dataclass(frozen=True)
class TransformerTask:
    scout: Scout
    training: Views
    validation: Views
    replay: Replay[Cases]

    def losses(self, model: nn.Module, batch: int) -> dict[str, Tensor]:
        cases = self.replay.draw(lambda: light_cases(self.scout, self.training.draw(batch)))
        return flow_losses(model, cases)

    def validate(self, model: nn.Module) -> tuple[dict[str, float], Tensor]:
        assert isinstance(model, LightTransformer)
        pipeline = RelightPipeline.around(model)

        def score(batch: Batch) -> tuple[dict[str, Tensor], list[Tensor]]:
            cases = light_cases(self.scout, batch)
            conditions, target = cases.conditions, cases.target
            photo, exposure = conditions.geometry.photo, level(target)
            hinted, ours = (
                layer.on(photo) * exposure for layer in (conditions.hinted, pipeline(conditions))
            )
            target = target * exposure
            baseline = fitted_psnr(photo, target)
            hint_gain, gain = (
                (fitted_psnr(picture, target) - baseline).view(-1, CASES)
                for picture in (hinted, ours)
            )
            scores = {
                "db_over_input": gain[:, :-1],
                "hint_db_over_input": hint_gain[:, :-1],
                "joint_db_over_input": gain[:, -1],
            }
            return scores, [
                tone.encode(picture)
                for picture in (photo, hinted, ours, target, hinted[1:], ours[1:], target[1:])
            ]

        return validate_on(self.validation, score)


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    params, views, folder = (
        stage.params["transformer"],
        stage.data / "views",
        stage.data / "transformer",
    )
    if revision := params.get("revision"):
        return restore(revision, "transformer", folder)
    scout_file = stage.data / "geometry_scout/model.safetensors"
    accelerator = make_accelerator()
    device = accelerator.device
    code = [
        Path(f"relight/{name}.py") for name in ("conditions", "hints", "shadows", "transformer")
    ]
    settings = [params, stage.params["render"]["train"]["scenes"]]
    with accelerator.main_process_first():
        resume_or_clear(
            folder, fingerprint(settings, Path(__file__).parent, *code, views / "train", scout_file)
        )
    training, validation = Views(device, views / "train"), Views(device, views / "validation")
    scout = load_model(GeometryDecoder, scout_file)
    backbone = Backbone(scout.config.backbone).to(device, fast_dtype(device))
    torch.manual_seed(0)
    model = LightTransformer(backbone_width=backbone.width, **params["model"])
    task = TransformerTask(
        Scout(backbone, accelerator.prepare_model(scout, evaluation_mode=True)),
        training,
        validation,
        Replay(params["reuse"]),
    )
    train(
        accelerator,
        model,
        task,
        Schedule(**params["schedule"]),
        folder,
        stage.results / folder.name,
    )


if __name__ == "__main__":
    main()
