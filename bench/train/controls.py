"""Go on training the transformer, on fixtures, added lights and softness in the paper's shares."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from bench.metrics import fitted_psnr, level
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.train.batches import Batch, Views
from bench.train.cases import Cases, Scout, flow_losses, rows_of
from bench.train.lamp_cases import lamp_cases
from bench.train.light_cases import light_cases
from bench.train.replay import Replay
from bench.train.soft_cases import soft_cases
from relight.decoder import GeometryDecoder
from relight.pipeline import RelightPipeline
from relight.transformer import LightTransformer
from unilight import tone
from unilight.backbone import Backbone
from unilight.devices import fast_dtype
from unilight.training import Schedule, make_accelerator, train
from unilight.weights import load_model

SHARES = {"lamps": 64, "lights": 48, "soft": 48}
MODULES = (
    "branch",
    "conditions",
    "filters",
    "hints",
    "integration",
    "key_light",
    "lamp_hints",
    "lamps",
    "quotient",
    "shadows",
    "softness",
    "transformer",
)
REPLAY_SPACING = 6  # these batches are large


@dataclass(frozen=True)
class Kind:
    make: Callable[[Scout, Batch], Cases]
    training: Views
    validation: Views
    replay: Replay[Cases]

    def draw(self, scout: Scout, views: int) -> Cases:
        """One of the edits of each of some views."""
        cases = self.replay.draw(lambda: self.make(scout, self.training.draw(views)))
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
    scout: Scout
    kinds: dict[str, Kind]

    def losses(self, model: nn.Module, batch: int) -> dict[str, Tensor]:
        losses = {}
        for name, kind in self.kinds.items():
            share = SHARES[name] / sum(SHARES.values())
            cases = kind.draw(self.scout, round(share * batch))
            losses[name] = share * torch.stack([*flow_losses(model, cases).values()]).sum()
        return losses

    def validate(self, model: nn.Module) -> tuple[dict[str, float], Tensor]:
        assert isinstance(model, LightTransformer)
        pipeline, rows = RelightPipeline.around(model), []
        gains: dict[str, list[float]] = {}
        for name, kind in self.kinds.items():
            for batch in kind.validation.in_order(8):
                cases = kind.make(self.scout, batch)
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
    scout_file, start_file = (
        stage.data / run / "model.safetensors" for run in ("geometry_scout", "transformer")
    )
    accelerator = make_accelerator()
    device = accelerator.device
    sources = [Path(__file__).parent, *(Path(f"relight/{name}.py") for name in MODULES)]
    sources += [views / "train", views / "soft", views / "lamps", scout_file, start_file]
    scenes = [stage.params["render"][name]["scenes"] for name in ("train", "soft", "lamps")]
    with accelerator.main_process_first():
        resume_or_clear(folder, fingerprint([params, scenes], *sources))

    def kind(name: str, make: Callable[[Scout, Batch], Cases], *sets: str) -> Kind:
        *training, validation = (views / each for each in sets)
        return Kind(
            make,
            Views(device, *training, needs_fixture=name == "lamps"),
            Views(device, validation, needs_fixture=name == "lamps"),
            Replay(params["reuse"][name], REPLAY_SPACING),
        )

    kinds = {
        "lamps": kind("lamps", lamp_cases, "lamps", "lamps_validation"),
        "lights": kind("lights", light_cases, "train", "soft", "validation"),
        "soft": kind("soft", soft_cases, "soft", "soft_validation"),
    }
    decoder, start = (
        load_model(GeometryDecoder, scout_file),
        load_model(LightTransformer, start_file),
    )
    backbone = Backbone(decoder.config.backbone).to(device, fast_dtype(device))
    torch.manual_seed(0)
    model = LightTransformer.from_config(dict(start.config), controls=True, quotient=True)
    model.load_state_dict(start.state_dict(), strict=False)
    scout = Scout(backbone, accelerator.prepare_model(decoder, evaluation_mode=True))
    schedule, curves = Schedule(**params["schedule"]), stage.results / folder.name
    train(accelerator, model, ControlsTask(scout, kinds), schedule, folder, curves)


if __name__ == "__main__":
    main()
