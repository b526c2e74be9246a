"""Train the geometry decoder: first the scout, then the final one.

The scout sees only the plain set, or is an earlier revision's decoder. So on the other sets it errs
as it would on a new photo, and the transformer trains on its hints. The final decoder goes on from
it with every set.
"""

from dataclasses import dataclass
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from bench.metrics import masked_mean, normal_error_degrees
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.train.batches import Batch, Views, validate_on
from bench.train.photograph import photographed, zoomed
from bench.train.replay import Replay
from bench.train.start import restore
from relight.decoder import GeometryDecoder
from relight.geometry import FAR, dot
from unilight import tone
from unilight.backbone import Backbone
from unilight.devices import fast_dtype
from unilight.training import Schedule, make_accelerator, train
from unilight.weights import load_model

SETS = ("plain", "train", "soft", "lamps")


def _slope_error(error: Tensor, weights: Tensor, strides: tuple[int, ...]) -> Tensor:
    """Mean absolute gradient of an error, which keeps edges sharp and flat things flat."""
    terms = []
    for stride in strides:
        sparse, mask = error[..., ::stride, ::stride], weights[..., ::stride, ::stride]
        terms.append((sparse.diff(dim=3).abs() * mask[..., 1:] * mask[..., :-1]).mean())
        terms.append((sparse.diff(dim=2).abs() * mask[..., 1:, :] * mask[..., :-1, :]).mean())
    return torch.stack(terms).sum()


def _truth(batch: Batch) -> Batch:
    """What the decoder should read, and the pixels that show a surface."""
    solid = ((batch["sky"] < 0.02) & (batch["depth"] < 900)).float()
    clean, albedo = batch["clean"].clamp(max=tone.WHITE), batch["albedo"]
    # A black surface says nothing of its light, so its shading tends to the picture's typical one.
    typical = ((clean * solid).mean((2, 3), keepdim=True) + 1e-4) / (
        (albedo * solid).mean((2, 3), keepdim=True) + 1e-4
    )
    return {name: batch[name].clone() for name in ("normals", "roughness", "sky")} | {
        "relief": (batch["camera_z"] * batch["depth"].clamp(0.05, FAR).log()).asinh(),
        "log_shading": ((clean + 0.008 * typical) / (albedo + 0.008)).clamp(min=0.01).log(),
        "solid": solid,
        "near": solid / batch["depth"].clamp(min=1).sqrt(),  # far things matter less to a light
    }


def _offset(error: Tensor, solid: Tensor) -> Tensor:
    return (error * solid).mean((2, 3), keepdim=True) / (solid.mean((2, 3), keepdim=True) + 1e-6)


@dataclass(frozen=True)
class GeometryTask:
    backbone: Backbone
    patch_pixels: int
    training: Views
    validation: Views
    replay: Replay[tuple[Tensor, Batch]]
    half_size_rate: float

    def _features(self, photo: Tensor) -> Tensor:
        return self.backbone(tone.encode(photo), self.patch_pixels)

    def _prepared(self, batch: int) -> tuple[Tensor, Batch]:
        views = photographed(zoomed(self.training.draw(batch)))
        return self._features(views["photo"]), _truth(views) | {"photo": views["photo"]}

    def losses(self, model: nn.Module, batch: int) -> dict[str, Tensor]:
        features, views = self.replay.draw(lambda: self._prepared(batch))
        if (
            torch.rand(()) < self.half_size_rate
        ):  # broad shape is learnt as well, at a third the cost
            views = {name: F.avg_pool2d(planes, 2) for name, planes in views.items()}
        reading, solid, near = model(views["photo"], features), views["solid"], views["near"]
        relief_error = reading.relief - views["relief"]
        shading_error = reading.log_shading - views["log_shading"]
        exposure_error = _offset(shading_error, solid)
        normal_error = reading.normals - views["normals"]
        return {
            "depth": masked_mean(relief_error.abs(), near),
            "depth_slope": 2.0 * _slope_error(relief_error, near, (1, 2, 4, 8)),
            "normals": 2.0 * masked_mean((dot(normal_error, normal_error) + 1e-3).sqrt(), near),
            "normals_slope": 0.7 * _slope_error(normal_error, near, (1, 3)),
            "shading": masked_mean((shading_error - exposure_error).abs(), solid)
            + 0.3 * exposure_error.abs().mean(),
            "shading_slope": 0.7 * _slope_error(shading_error, solid, (1, 2, 4, 8)),
            "roughness": 0.3 * masked_mean((reading.roughness - views["roughness"]).abs(), solid),
            "sky": 0.7
            * F.binary_cross_entropy_with_logits(reading.sky_logit, views["sky"].clamp(0, 1)),
        }

    def validate(self, model: nn.Module) -> tuple[dict[str, float], Tensor]:
        def score(batch: Batch) -> tuple[dict[str, Tensor], list[Tensor]]:
            views = photographed(batch)
            reading, truth = model(views["photo"], self._features(views["photo"])), _truth(views)
            relief, solid = truth["relief"], truth["solid"]
            shading_error = reading.log_shading - truth["log_shading"]
            scores = {
                "normal_degrees": normal_error_degrees(reading.normals, views["normals"], solid),
                "relief_error": masked_mean((reading.relief - relief).abs(), solid),
                "log_shading_error": masked_mean(
                    (shading_error - _offset(shading_error, solid)).abs(), solid
                ),
            }
            albedo = tone.encode(views["photo"] / reading.log_shading.exp())
            shapes = [
                0.5 - reading.relief / 4,
                0.5 - relief / 4,
                reading.normals / 2 + 0.5,
                views["normals"] / 2 + 0.5,
            ]
            return scores, [
                tone.encode(views["photo"]),
                *shapes,
                albedo,
                tone.encode(views["albedo"]),
            ]

        return validate_on(self.validation, score)


def main() -> None:
    stage = Stage.from_command_line(__doc__, ("scout", "final"))
    params, views, is_scout = stage.params["geometry"], stage.data / "views", stage.part == "scout"
    folder, scout = (
        stage.data / f"geometry_{stage.part}",
        stage.data / "geometry_scout/model.safetensors",
    )
    if revision := params[stage.part].get("revision"):
        return restore(revision, "geometry", folder)
    accelerator = make_accelerator()
    device = accelerator.device
    sets = [views / name for name in (SETS[:1] if is_scout else SETS)]
    scenes = [stage.params["render"][path.name]["scenes"] for path in sets]
    sources = [Path(__file__).parent, Path("relight/decoder.py"), *sets]
    sources += [] if is_scout else [scout]
    with accelerator.main_process_first():
        resume_or_clear(
            folder, fingerprint([params["model"], params[stage.part], scenes], *sources)
        )
    training, validation = Views(device, *sets), Views(device, views / "validation")
    backbone = Backbone(params["model"]["backbone"]).to(device, fast_dtype(device))
    torch.manual_seed(0)
    model = (
        GeometryDecoder(backbone_width=backbone.width, **params["model"])
        if is_scout
        else load_model(GeometryDecoder, scout)
    )
    schedule = dict(params[stage.part])
    replay: Replay[tuple[Tensor, Batch]] = Replay(schedule.pop("reuse"))
    task = GeometryTask(
        backbone,
        model.config.patch_pixels,
        training,
        validation,
        replay,
        schedule.pop("half_size_rate"),
    )
    train(accelerator, model, task, Schedule(**schedule), folder, stage.results / folder.name)


if __name__ == "__main__":
    main()
