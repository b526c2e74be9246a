"""Train the geometry decoder: first the scout, then the final one.

The scout never sees a view that has added lights, so on those views it errs as it would on a new
photo. The transformer trains on its hints. The final decoder goes on from it with every view.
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
from relight.decoder import GeometryDecoder, Reading
from relight.geometry import FAR, dot
from unilight import tone
from unilight.backbone import Backbone
from unilight.devices import fast_dtype
from unilight.training import Schedule, make_accelerator, train
from unilight.weights import load_model


def _slope_error(error: Tensor, weights: Tensor, strides: tuple[int, ...]) -> Tensor:
    """Mean absolute gradient of an error, which keeps edges sharp and flat things flat."""
    terms = []
    for stride in strides:
        sparse, mask = error[..., ::stride, ::stride], weights[..., ::stride, ::stride]
        terms.append((sparse.diff(dim=3).abs() * mask[..., 1:] * mask[..., :-1]).mean())
        terms.append((sparse.diff(dim=2).abs() * mask[..., 1:, :] * mask[..., :-1, :]).mean())
    return torch.stack(terms).sum()


def _truth(batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    """Relief, log shading, and the pixels that show a surface."""
    solid = ((batch["sky"] < 0.02) & (batch["depth"] < 900)).float()
    relief = (batch["camera_z"] * batch["depth"].clamp(0.05, FAR).log()).asinh()
    clean, albedo = batch["clean"].clamp(max=tone.WHITE), batch["albedo"]
    # A black surface says nothing of its light, so its shading tends to the picture's typical one.
    typical = ((clean * solid).mean((2, 3), keepdim=True) + 1e-4) / (
        (albedo * solid).mean((2, 3), keepdim=True) + 1e-4
    )
    return relief, ((clean + 0.008 * typical) / (albedo + 0.008)).clamp(min=0.01).log(), solid


def _offset(error: Tensor, solid: Tensor) -> Tensor:
    return (error * solid).mean((2, 3), keepdim=True) / (solid.mean((2, 3), keepdim=True) + 1e-6)


@dataclass(frozen=True)
class GeometryTask:
    backbone: Backbone
    patch_pixels: int
    training: Views
    validation: Views

    def _read(self, model: nn.Module, batch: Batch) -> Reading:
        return model(batch["photo"], self.backbone(tone.encode(batch["photo"]), self.patch_pixels))

    def losses(self, model: nn.Module, batch: int) -> dict[str, Tensor]:
        views = photographed(zoomed(self.training.draw(batch)))
        reading, (relief, log_shading, solid) = self._read(model, views), _truth(views)
        near = solid / views["depth"].clamp(min=1).sqrt()  # far things matter less to a light
        relief_error, shading_error = reading.relief - relief, reading.log_shading - log_shading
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
            reading, (relief, log_shading, solid) = self._read(model, views), _truth(views)
            shading_error = reading.log_shading - log_shading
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
    accelerator = make_accelerator()
    device = accelerator.device
    sources = [
        Path(__file__).parent,
        Path("relight/decoder.py"),
        views / "train",
        *([] if is_scout else [scout]),
    ]
    with accelerator.main_process_first():
        resume_or_clear(folder, fingerprint([params["model"], params[stage.part]], *sources))
    training, validation = (
        Views(views / "train", device, False if is_scout else None),
        Views(views / "validation", device),
    )
    backbone = Backbone(params["model"]["backbone"]).to(device, fast_dtype(device))
    torch.manual_seed(0)
    model = (
        GeometryDecoder(backbone_width=backbone.width, **params["model"])
        if is_scout
        else load_model(GeometryDecoder, scout)
    )
    task = GeometryTask(backbone, params["model"]["patch_pixels"], training, validation)
    train(
        accelerator,
        model,
        task,
        Schedule(**params[stage.part]),
        folder,
        stage.results / folder.name,
    )


if __name__ == "__main__":
    main()
