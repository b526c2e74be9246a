"""Train the transformer on fixtures, added lights and softness."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from bench.metrics import fitted_psnr, level
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.train.batches import Batch, Views
from bench.train.cases import Cases, Reader, flow_losses, rows_of
from bench.train.lamp_cases import lamp_cases
from bench.train.light_cases import light_cases
from bench.train.replay import Replay
from bench.train.soft_cases import soft_cases
from bench.train.start import started
from relight.decoder import GeometryDecoder
from relight.pipeline import RelightPipeline
from relight.transformer import LightTransformer
from unilight import tone
from unilight.backbone import Backbone
from unilight.devices import fast_dtype
from unilight.training import Schedule, make_accelerator, train
from unilight.weights import load_model

REPLAY_SPACING = 6  # these batches are large


@dataclass(frozen=True)
class Kind:
    make: Callable[[Reader, Batch], Cases]
    share: float  # of each batch
    training: Views
    validation: Views
    replay: Replay[Cases]

    def draw(self, read: Reader, views: int) -> Cases:
        """One of the edits of each of some views."""
        cases = self.replay.draw(lambda: self.make(read, self.training.draw(views)))
        each = len(cases.target) // views
        return rows_of(cases, each * torch.arange(views) + torch.randint(each, (views,)))


def _groups(name: str, cases: Cases) -> list[str]:
    """What each case is reported under."""
    ambient, softness = cases.conditions.attributes[:, [0, -4]].T.tolist()
    if name == "soft":
        return ["softer" if value > 0 else "sharper" for value in softness]
    alone = {"lamps": ("lamp_on", "lamp_off"), "lights": ("light", "joint")}[name]
    return [alone[value > 0] for value in ambient]


@dataclass(frozen=True)
class ControlsTask:
    read: Reader
    kinds: dict[str, Kind]

    def losses(self, model: nn.Module, batch: int) -> dict[str, Tensor]:
        losses = {}
        for name, kind in self.kinds.items():
            cases = kind.draw(self.read, round(kind.share * batch))
            losses[name] = kind.share * torch.stack([*flow_losses(model, cases).values()]).sum()
        return losses

    def validate(self, model: nn.Module) -> tuple[dict[str, float], Tensor]:
        assert isinstance(model, LightTransformer)
        pipeline, rows = RelightPipeline.around(model), []
        gains: dict[str, list[float]] = {}
        for name, kind in self.kinds.items():
            for batch in kind.validation.in_order(8):
                cases = kind.make(self.read, batch)
                conditions, backdrop = (
                    cases.conditions,
                    0 if cases.backdrop is None else cases.backdrop,
                )
                photo, target = conditions.geometry.photo, cases.target + backdrop
                hinted, ours = (
                    layer.on(photo) + backdrop
                    for layer in (conditions.hinted, pipeline(conditions))
                )
                exposure = level(target)
                given = fitted_psnr(photo, target * exposure)
                for prefix, picture in (("hint_", hinted), ("", ours)):
                    lead = fitted_psnr(picture, target * exposure) - given
                    for group, value in zip(_groups(name, cases), lead.tolist(), strict=True):
                        gains.setdefault(f"{prefix}{group}_db", []).append(value)
                cells = torch.stack([photo, hinted, ours, target], 1)[:2].flatten(0, 1)
                rows.append(torch.cat([*F.interpolate(tone.encode(cells), (160, 208))], 2))
        sheet = torch.cat([F.pad(row, (0, 8 * 208 - row.shape[2])) for row in rows], 1)
        return {name: sum(values) / len(values) for name, values in gains.items()}, sheet


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    params, views, folder = stage.params["controls"], stage.data / "views", stage.data / "controls"
    decoder_file = stage.data / "geometry/model.safetensors"
    accelerator = make_accelerator()
    device = accelerator.device
    sets = ("train", "soft", "lamps")
    sources = [
        Path(__file__).parent,
        Path("relight"),
        decoder_file,
        *(views / name for name in (*sets, "own")),
    ]
    scenes = [stage.params["render"][name]["scenes"] for name in sets]
    with accelerator.main_process_first():
        resume_or_clear(folder, fingerprint([params, scenes], *sources))

    def kind(name: str, make: Callable[[Reader, Batch], Cases], *sets: str) -> Kind:
        *training, validation = (views / each for each in sets)
        return Kind(
            make,
            params["shares"][name] / sum(params["shares"].values()),
            Views(device, *training, needs_fixture=name == "lamps"),
            Views(device, validation, needs_fixture=name == "lamps"),
            Replay(params["reuse"][name], REPLAY_SPACING),
        )

    kinds = {
        "lamps": kind("lamps", lamp_cases, "lamps", "own/lamps", "lamps_validation"),
        "lights": kind("lights", light_cases, "train", "soft", "own/lights", "validation"),
        "soft": kind("soft", soft_cases, "soft", "soft_validation"),
    }
    decoder = load_model(GeometryDecoder, decoder_file)
    backbone = Backbone(decoder.config.backbone).to(device, fast_dtype(device))
    torch.manual_seed(0)
    model = LightTransformer(backbone.width, **params["model"], controls=True, quotient=True)
    model = started(model, "transformer", params.get("revision"))
    read = Reader(backbone, accelerator.prepare_model(decoder, evaluation_mode=True))
    schedule, curves = Schedule(**params["schedule"]), stage.results / folder.name
    train(accelerator, model, ControlsTask(read, kinds), schedule, folder, curves)


if __name__ == "__main__":
    main()
