"""Train the transformer on the scout's hints, with targets mixed from linear layers (Eq. 12)."""

from dataclasses import dataclass
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from bench.metrics import fitted_psnr, level
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.train.batches import Batch, Views, validate_on
from bench.train.photograph import photographed
from bench.train.replay import Replay
from bench.views import LIGHTS
from relight.conditions import Conditions, Lighting, mixed
from relight.decoder import GeometryDecoder, estimate_geometry
from relight.hints import Layer, light_hint
from relight.pipeline import MAX_LOG_RATIO, RelightPipeline
from relight.transformer import LightTransformer
from unilight import tone
from unilight.backbone import Backbone
from unilight.devices import fast_dtype
from unilight.training import Schedule, make_accelerator, train
from unilight.weights import load_model

CASES = LIGHTS + 1  # of each view: every light alone at unit white, then a random mixture
DROP_RATE = 0.1
PURE_NOISE_RATE = 0.7  # one step is the default, so most training goes to it


def _lighting(views: Batch, order: Tensor) -> Lighting:
    """CASES edits of each view. `order` is CASES x LIGHTS: which light fills each block."""
    count, device = len(views["position"]), order.device
    ambient, power = (
        torch.zeros(count, CASES, 3, device=device),
        torch.zeros(count, CASES, LIGHTS, 3, device=device),
    )
    power[:, :-1, 0] = 1

    def draw(*shape: int) -> Tensor:
        return torch.rand(count, *shape, device=device)

    color = (0.05 + draw(LIGHTS, 3)) ** (1.5 * draw(LIGHTS, 1))
    switched_on = torch.arange(LIGHTS, device=device)[:, None] <= LIGHTS * draw(1, 1)
    power[:, -1] = (
        color
        / color.amax(2, keepdim=True)
        * (3 * draw(LIGHTS, 1) - 2).exp()
        * views["intensity"][..., None]
        * switched_on
    )
    ambient[:, -1] = (1.3 * draw(1) - 0.2).clamp(min=0) * (1 - 0.5 * draw(1) ** 3 * draw(3))
    position, radius = (views[name][:, order].flatten(0, 1) for name in ("position", "radius"))
    return Lighting(ambient.flatten(0, 1), position, power.flatten(0, 1), radius)


@dataclass(frozen=True)
class TransformerTask:
    backbone: Backbone
    scout: GeometryDecoder
    training: Views
    validation: Views
    replay: Replay[tuple[Conditions, Tensor]]

    @torch.no_grad()
    def _cases(self, batch: Batch) -> tuple[Conditions, Tensor]:
        """Conditions and linear targets."""
        views = photographed(batch)
        geometry = estimate_geometry(
            self.backbone, self.scout, views["photo"], views["camera_z"], views["extent"]
        )
        hint = light_hint(
            geometry.repeated(LIGHTS), views["position"].flatten(0, 1), views["radius"].flatten()
        )
        blocks = torch.arange(LIGHTS, device=geometry.photo.device)
        order = (torch.arange(CASES, device=blocks.device)[:, None] + blocks) % LIGHTS
        lighting = _lighting(views, order)
        # No photo tells how bright or tinted its light was, so the target takes on that error.
        solid = (1 - views["sky"]) * (1 - geometry.sky)
        seen, true = (
            (albedo * solid).mean((2, 3), keepdim=True) + 1e-3
            for albedo in (geometry.albedo, views["albedo"])
        )
        lights = (
            views["lights"] / views["intensity"][..., None, None, None] * (seen / true)[:, None]
        )
        gain, glow, cues, lights = (
            part.unflatten(0, (-1, LIGHTS))[:, order].flatten(0, 1)
            for part in (hint.layer.gain, hint.layer.glow, hint.cues, lights.flatten(0, 1))
        )
        conditions = mixed(geometry.repeated(CASES), lighting, Layer(gain, glow), cues)
        present = conditions.geometry.photo * lighting.ambient[..., None, None]
        return conditions, present + (lights * lighting.power[..., None, None]).sum(1)

    def losses(self, model: nn.Module, batch: int) -> dict[str, Tensor]:
        conditions, target = self.replay.draw(lambda: self._cases(self.training.draw(batch)))
        hinted = conditions.hinted.on(conditions.geometry.photo)
        exposure = torch.minimum(level(target), 4 * level(hinted))  # a blocked light stays dark
        hinted, target = hinted * exposure, target * exposure
        ratio = ((target + 0.003) / (hinted + 0.003)).log().clamp(-MAX_LOG_RATIO, MAX_LOG_RATIO)
        chance, sigma, drop = torch.rand(3, len(target), device=target.device)
        sigma = sigma.masked_fill(chance < PURE_NOISE_RATE, 1)
        noisy = torch.lerp(ratio, torch.randn_like(ratio), sigma[:, None, None, None])
        predicted = model(noisy, sigma, conditions, drop > DROP_RATE)
        # Judged mainly as a picture, since the ratio is largest where it is least visible.
        error = tone.reinhard(hinted * predicted.exp()) - tone.reinhard(target)
        coarse = F.avg_pool2d(error, 2)
        return {
            "picture": 10 * (error.square().mean((1, 2, 3)) + 1e-5).sqrt().mean(),
            "edges": 8 * (coarse.diff(dim=2).abs().mean() + coarse.diff(dim=3).abs().mean()),
            "flow": 0.3 * F.smooth_l1_loss(predicted, ratio, beta=0.3),
        }

    def validate(self, model: nn.Module) -> tuple[dict[str, float], Tensor]:
        assert isinstance(model, LightTransformer)
        pipeline = RelightPipeline.around(model)

        def score(batch: Batch) -> tuple[dict[str, Tensor], list[Tensor]]:
            conditions, target = self._cases(batch)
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
        backbone,
        accelerator.prepare_model(scout, evaluation_mode=True),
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
