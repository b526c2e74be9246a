"""Train the geometry decoder, on renders and on views of the real maps."""

import math
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from bench.metrics import masked_mean, normal_error_degrees
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.train.batches import Batch, Views, validate_on
from bench.train.geometry_losses import geometry_losses, offset, truth
from bench.train.harsh import graded, harshened
from bench.train.paint import repainted, sunlit
from bench.train.photograph import exposed, photographed, with_skin, zoomed
from bench.train.scenery import Scenery
from relight.decoder import GeometryDecoder, log_level
from unilight import tone
from unilight.backbone import Backbone
from unilight.devices import fast_dtype
from unilight.training import Schedule, make_accelerator, train

SETS = ("plain", "soft", "lamps", "train")
PEOPLE = 2  # times as often as other views
REAL_SHARE = 0.08  # of each batch: real photographs, of which only the sky is known


@dataclass(frozen=True)
class GeometryTask:
    backbone: Backbone
    training: Views
    validation: Views
    scenery: Scenery
    rates: dict[str, float]  # the share of the views that each change is made to
    emphasis: dict[str, float]  # factors on some terms of the loss

    @torch.no_grad()
    def prepared(self, batch: int) -> Batch:
        count = math.ceil(REAL_SHARE * batch)
        views = self.scenery.grounded(self.training.draw(batch - count), self.rates["ground"])
        views = sunlit(repainted(zoomed(with_skin(views)), self.rates["paint"]), self.rates["sun"])
        views = truth(photographed(graded(exposed(harshened(views, self.rates["harsh"])))))
        real = self.scenery.photos(views["photo"][:count])
        return {
            name: torch.cat([planes, real.get(name, torch.zeros_like(planes[:count]))])
            for name, planes in views.items()
        }

    def losses(self, model: nn.Module, batch: int) -> dict[str, Tensor]:
        views = self.prepared(batch)
        losses = geometry_losses(model(views["photo"], self.backbone)[0], views)
        return {name: self.emphasis.get(name, 1) * loss for name, loss in losses.items()}

    def validate(self, model: nn.Module) -> tuple[dict[str, float], Tensor]:
        def score(batch: Batch) -> tuple[dict[str, Tensor], list[Tensor]]:
            batch = photographed(exposed(with_skin(batch)))
            views = truth(batch)
            photo, relief, solid = views["photo"], views["relief"], views["solid"]
            reading = model(photo, self.backbone)[0]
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
    code = [Path(f"relight/{name}.py") for name in ("adapter", "decoder", "structure", "trunk")]
    sources = [Path(__file__).parent, *code, *sets]
    with accelerator.main_process_first():
        resume_or_clear(folder, fingerprint([params, scenes], *sources))
    backbone = Backbone(params["model"]["backbone"]).to(device, fast_dtype(device))
    torch.manual_seed(0)
    model = GeometryDecoder(backbone_width=backbone.width, **params["model"])
    task = GeometryTask(
        backbone,
        Views(device, *sets, repeats=PEOPLE, first={"train": params["train_views"]}),
        Views(device, views / "validation"),
        Scenery(stage.data / "assets", backbone, model.config.patch_pixels),
        params["rates"],
        params["emphasis"],
    )
    schedule, curves = Schedule(**params["schedule"]), stage.results / folder.name
    train(accelerator, model, task, schedule, folder, curves)


if __name__ == "__main__":
    main()
