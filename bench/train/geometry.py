"""Train the geometry decoder, on renders and on views of the real maps."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from bench.metrics import masked_mean, normal_error_degrees
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.train.batches import Batch, Views, validate_on
from bench.train.geometry_losses import geometry_losses, offset, truth
from bench.train.harsh import graded, harshened
from bench.train.photograph import exposed, photographed, with_skin, zoomed
from bench.train.replay import Replay
from bench.train.scenery import Scenery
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
    scenery: Scenery
    harsh_rate: float
    ground_rate: float
    emphasis: dict[str, float]  # factors on some terms of the loss

    def _read(self, views: Batch) -> Batch:
        features = self.backbone(tone.encode(views["photo"]), self.patch_pixels)
        return truth(views) | {"features": features}

    def _prepared(self, batch: int) -> Batch:
        """Renders, and last a real photograph of which only the sky is known."""
        views = self.scenery.grounded(self.training.draw(batch - 1), self.ground_rate)
        views = harshened(zoomed(with_skin(views)), self.harsh_rate)
        views = self._read(photographed(graded(exposed(views))))
        real = self.scenery.photo(views["photo"][:1])
        real["features"] = self.backbone(tone.encode(real["photo"]), self.patch_pixels)
        real |= self.scenery.labelled(real, real["features"])
        return {
            name: torch.cat([planes, real.get(name, torch.zeros_like(planes[:1]))]).half()
            for name, planes in views.items()
        }

    def losses(self, model: nn.Module, batch: int) -> dict[str, Tensor]:
        stored = self.replay.draw(lambda: self._prepared(batch))
        views = {name: planes.float() for name, planes in stored.items()}
        losses = geometry_losses(model(views["photo"], views["features"]), views)
        return {name: self.emphasis.get(name, 1) * loss for name, loss in losses.items()}

    def validate(self, model: nn.Module) -> tuple[dict[str, float], Tensor]:
        def score(batch: Batch) -> tuple[dict[str, Tensor], list[Tensor]]:
            batch = photographed(exposed(with_skin(batch)))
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
    stage = Stage.from_command_line(__doc__)
    params, views = stage.params["geometry"], stage.data / "views"
    folder = stage.data / "geometry"
    accelerator = make_accelerator()
    device = accelerator.device
    sets = [views / name for name in SETS]
    scenes = [stage.params["render"][name]["scenes"] for name in SETS]
    code = [Path(f"relight/{name}.py") for name in ("contrast", "decoder", "structure", "trunk")]
    sources = [Path(__file__).parent, *code, *sets, views / "own"]
    with accelerator.main_process_first():
        resume_or_clear(folder, fingerprint([params, scenes], *sources))
    backbone = Backbone(params["model"]["backbone"]).to(device, fast_dtype(device))
    torch.manual_seed(0)
    model = GeometryDecoder(backbone_width=backbone.width, **params["model"])
    task = GeometryTask(
        backbone,
        model.config.patch_pixels,
        Views(device, *sets, views / "own/shapes", repeats=PEOPLE),
        Views(device, views / "validation"),
        Replay(params["reuse"], REPLAY_SPACING),
        Scenery(stage.data / "assets", backbone, model.config.patch_pixels),
        params["harsh_rate"],
        params["ground_rate"],
        params["emphasis"],
    )
    schedule, curves = Schedule(**params["schedule"]), stage.results / folder.name
    model = started(model, "geometry", params.get("revision"))
    train(accelerator, model, task, schedule, folder, curves)


if __name__ == "__main__":
    main()
