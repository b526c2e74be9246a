"""One added light against the truth, beside the input and the analytic hint."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from bench.metrics import fitted_psnr, interval, level
from bench.stage import Stage
from bench.views import View
from relight import Edit, Light, Relighter, Scene
from relight.hints import light_hint
from relight.layers import resized
from unilight import tone
from unilight.gamut import display_codes


@dataclass(frozen=True)
class Case:
    scene: str
    groups: tuple[str, ...]
    input_psnr: float
    hint_psnr: float
    psnr: float


def planes(picture: np.ndarray) -> Tensor:
    return torch.from_numpy(picture.astype(np.float32)).permute(2, 0, 1)[None]


def photo_of(view: View) -> np.ndarray:
    """The ambient picture in 8 bits, white-balanced so that a cast does not handicap the input."""
    ambient, albedo, sky = (
        view.layers[name].astype(np.float32) for name in ("ambient", "albedo", "sky")
    )
    light, paint = ((picture * (1 - sky)).mean((0, 1)) + 1e-4 for picture in (ambient, albedo))
    balanced = ambient * paint / light
    return display_codes(balanced * min(1.2, level(planes(balanced)).item()))


def cells(pictures: Tensor, side: int = 208) -> Tensor:
    fitted = F.interpolate(
        pictures, scale_factor=side / max(pictures.shape[2:]), mode="bilinear", antialias=True
    )
    across, down = side - fitted.shape[3], side - fitted.shape[2]
    return F.pad(
        tone.encode(fitted), (across // 2, across - across // 2, down // 2, down - down // 2)
    )


def trained(stage: Stage) -> Relighter:
    return Relighter.load(stage.data / "blend", device="auto")


def candidates(scene: Scene, light: Light) -> Tensor:
    """The input, the hint and our result for one light alone, as a batch of three."""
    geometry, photo = scene.geometry, planes(scene.render(Edit()).linear)
    position, radius = (
        geometry.photo.new_tensor([value]) for value in (light.position, light.radius)
    )
    layer = light_hint(geometry, position, radius).layer
    hint = photo * resized(layer.gain, photo).cpu() + resized(layer.glow, photo).cpu()
    return torch.cat(
        [
            photo,
            light.intensity * hint,
            planes(scene.render(Edit(ambient=0, lights=[light])).linear),
        ]
    )


def scored(scene: str, groups: tuple[str, ...], pictures: Tensor, target: Tensor) -> Case:
    return Case(scene, groups, *fitted_psnr(pictures, target.expand_as(pictures)).tolist())


def _summary(cases: Sequence[Case]) -> dict[str, float]:
    given, hint, ours = np.array([(case.input_psnr, case.hint_psnr, case.psnr) for case in cases]).T
    summary = {
        "cases": len(cases),
        "input_psnr": given.mean(),
        "hint_db_over_input": (hint - given).mean(),
        "db_over_input": (ours - given).mean(),
        "db_over_hint": (ours - hint).mean(),
    }
    scenes = np.array([case.scene for case in cases])
    # Lights of one scene are alike, so scenes are what is resampled.
    if ends := interval([(ours - hint)[scenes == scene].mean() for scene in np.unique(scenes)]):
        summary |= {"db_over_hint_low": ends[0], "db_over_hint_high": ends[1]}
    return {name: round(value, 2) for name, value in summary.items()}


def summarize(cases: Sequence[Case]) -> dict[str, dict[str, float]]:
    groups = defaultdict(list)
    for case in cases:
        for group in case.groups:
            groups[group].append(case)
    return {group: _summary(members) for group, members in sorted(groups.items())}


def folders_holding(variable: str, file: str) -> list[Path]:
    """The subfolders with `file` of the folder that a variable names, or none if it is unset."""
    root = os.environ.get(variable)
    folders = sorted(path.parent for path in Path(root).glob(f"*/{file}")) if root else []
    if root and not folders:
        raise SystemExit(f"{variable}: no folder in {root} holds {file}")
    return folders


def write_metrics(path: Path, metrics: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(metrics, indent=2) + "\n")
