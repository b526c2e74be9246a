"""Train the geometry decoder, in a first round and a final one that goes on from it."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from bench.metrics import masked_mean, normal_error_degrees
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.train.batches import Batch, Views, validate_on
from bench.train.geometry_losses import geometry_losses, offset, truth
from bench.train.harsh import harshened
from bench.train.photograph import photographed, with_skin, zoomed
from bench.train.replay import Replay
from bench.train.start import started
from relight.decoder import GeometryDecoder, log_level
from unilight import tone
from unilight.backbone import Backbone
from unilight.devices import fast_dtype
from unilight.training import Schedule, make_accelerator, train

SETS = ("plain", "train", "soft", "lamps")
PEOPLE = 2  # times as often as other views
REPLAY_SPACING = 80


@dataclass(frozen=True)
class GeometryTask:
    backbone: Backbone
    patch_pixels: int
    training: Views
    validation: Views
    replay: Replay[Batch]
    harsh_rate: float
    emphasis: dict[str, float]  # factors on some terms of the loss

    def _read(self, views: Batch) -> Batch:
        features = self.backbone(tone.encode(views["photo"]), self.patch_pixels)
        return truth(views) | {"features": features}

    def _prepared(self, batch: int) -> Batch:
        views = zoomed(with_skin(self.training.draw(batch)))
        if self.harsh_rate:
            views = harshened(views, self.harsh_rate)
        views = self._read(photographed(views))
        return {name: planes.half() for name, planes in views.items()}

    def losses(self, model: nn.Module, batch: int) -> dict[str, Tensor]:
        stored = self.replay.draw(lambda: self._prepared(batch))
        views = {name: planes.float() for name, planes in stored.items()}
        losses = geometry_losses(model(views["photo"], views["features"]), views)
        return {name: self.emphasis.get(name, 1) * loss for name, loss in losses.items()}

    def validate(self, model: nn.Module) -> tuple[dict[str, float], Tensor]:
        def score(batch: Batch) -> tuple[dict[str, Tensor], list[Tensor]]:
            batch = photographed(with_skin(batch))
            views = self._read(batch)
            photo, relief, solid = views["photo"], views["relief"], views["solid"]
            reading = model(photo, views["features"])
            level = log_level(reading.log_shading, photo)
            shading_error = level - views["log_level"]
            scores = {
                "normal_degrees": normal_error_degrees(reading.normals, views["normals"], solid),
                "relief_error": masked_mean((reading.relief - relief).abs(), solid),
                "log_shading_error": masked_mean(
                    (shading_error - offset(shading_error, solid)).abs(), solid
                ),
            }
            return scores, [
                tone.encode(photo),
                0.5 - reading.relief / 4,
                0.5 - relief / 4,
                reading.normals / 2 + 0.5,
                views["normals"] / 2 + 0.5,
                tone.encode(photo / level.exp()),
                tone.encode(batch["albedo"]),
            ]

        return validate_on(self.validation, score)


def main() -> None:
    stage = Stage.from_command_line(__doc__, ("first", "final"))
    params, views = stage.params["geometry"], stage.data / "views"
    folder, settings = stage.data / f"geometry_{stage.part}", params[stage.part]
    first = stage.data / "geometry_first/model.safetensors"
    start = first if stage.part == "final" else settings.get("revision")
    accelerator = make_accelerator()
    device = accelerator.device
    sets = [views / name for name in SETS]
    scenes = [stage.params["render"][name]["scenes"] for name in SETS]
    code = [Path(f"relight/{name}.py") for name in ("contrast", "decoder", "trunk")]
    sources = [Path(__file__).parent, *code, *sets, *([first] if start == first else [])]
    with accelerator.main_process_first():
        resume_or_clear(folder, fingerprint([params["model"], settings, scenes], *sources))
    backbone = Backbone(params["model"]["backbone"]).to(device, fast_dtype(device))
    torch.manual_seed(0)
    model = GeometryDecoder(backbone_width=backbone.width, **params["model"])
    task = GeometryTask(
        backbone,
        model.config.patch_pixels,
        Views(device, *sets, people=PEOPLE),
        Views(device, views / "validation"),
        Replay(settings["reuse"], REPLAY_SPACING),
        settings.get("harsh_rate", 0),
        settings.get("emphasis", {}),
    )
    schedule, curves = Schedule(**settings["schedule"]), stage.results / folder.name
    train(accelerator, started(model, "geometry", start), task, schedule, folder, curves)


if __name__ == "__main__":
    main()
