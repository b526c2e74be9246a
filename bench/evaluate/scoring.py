"""One added light against the truth, beside the input and the analytic hint."""

import json
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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
    return Relighter.load(stage.weights, device="auto")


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


def averaged(cases: Sequence[tuple[object, Mapping[str, float]]]) -> dict[str, Any]:
    """The mean of each score of cases that come with their scene, and intervals for gains."""
    scenes, report = [str(scene) for scene, _ in cases], dict[str, Any](cases=len(cases))
    for name in cases[0][1]:
        values = [scores[name] for _, scores in cases]
        report[name] = round(float(np.mean(values)), 2)
        if "db_over" in name:
            report[f"{name}_interval"] = interval(values, scenes)
    return report


def summarize(cases: Sequence[Case]) -> dict[str, dict[str, Any]]:
    groups = defaultdict(list)
    for case in cases:
        scores = {
            "input_psnr": case.input_psnr,
            "hint_db_over_input": case.hint_psnr - case.input_psnr,
            "db_over_input": case.psnr - case.input_psnr,
            "db_over_hint": case.psnr - case.hint_psnr,
        }
        for group in case.groups:
            groups[group].append((case.scene, scores))
    return {group: averaged(members) for group, members in sorted(groups.items())}


def folders_holding(variable: str, file: str) -> list[Path]:
    """The subfolders with `file` of the folder that a variable names, or none if it is unset."""
    root = os.environ.get(variable)
    found = Path(root).glob(f"*/{file}", case_sensitive=False) if root else []
    folders = sorted({path.parent for path in found})
    if root and not folders:
        raise SystemExit(f"{variable}: no folder in {root} holds {file}")
    return folders


def write_metrics(path: Path, metrics: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(metrics, indent=2) + "\n")
