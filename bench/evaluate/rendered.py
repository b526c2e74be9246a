"""Score added lights on the rendered test scenes."""

from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torchvision.utils import save_image
from tqdm import tqdm

from bench.evaluate.scoring import (
    Case,
    candidates,
    planes,
    scored,
    summarize,
    trained,
    write_metrics,
)
from bench.metrics import level
from bench.stage import Stage
from bench.views import View, view_files
from relight import Light, Relighter
from unilight import tone
from unilight.images import display_codes

SHEET_ROWS = 12
CELL = 208


def photo_of(view: View) -> np.ndarray:
    """The ambient picture in 8 bits, white-balanced so that a cast does not handicap the input."""
    ambient, albedo, sky = (
        view.layers[name].astype(np.float32) for name in ("ambient", "albedo", "sky")
    )
    light, paint = ((picture * (1 - sky)).mean((0, 1)) + 1e-4 for picture in (ambient, albedo))
    balanced = ambient * paint / light
    return display_codes(balanced * min(1.2, level(planes(balanced)).item()))


def _cells(pictures: Tensor) -> Tensor:
    fitted = F.interpolate(
        pictures, scale_factor=CELL / max(pictures.shape[2:]), mode="bilinear", antialias=True
    )
    across, down = CELL - fitted.shape[3], CELL - fitted.shape[2]
    return F.pad(
        tone.encode(fitted), (across // 2, across - across // 2, down // 2, down - down // 2)
    )


def score_views(relighter: Relighter, folder: Path) -> tuple[list[Case], Tensor]:
    """Every light of every view, and the input, hint, result and truth of the first few scenes."""
    cases: list[Case] = []
    rows: dict[str, Tensor] = {}
    for file in tqdm(view_files(folder), folder.name):
        view = View.read(file)
        facts, name = view.facts, file.parent.name
        scene = relighter.open(photo_of(view), fov=facts["fov_degrees"])
        groups = ("all", facts["kind"], *(["face_crops"] if facts["framing"] == "face" else []))
        for index, light in enumerate(facts["lights"]):
            target = planes(view.layers[f"light{index}"]).clamp(min=0)
            pictures = candidates(scene, Light(**light))
            cases.append(scored(name, groups, pictures, target * level(target)))
            lit = torch.cat([pictures[1:], target])
            if name not in rows and len(rows) < SHEET_ROWS:
                rows[name] = _cells(torch.cat([pictures[:1], lit * level(lit)]))
    return cases, torch.cat(list(rows.values()))


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    cases, sheet = score_views(trained(stage), stage.data / "views/test")
    write_metrics(stage.results / "rendered.json", summarize(cases))
    save_image(sheet, stage.results / "rendered.jpg", nrow=8)


if __name__ == "__main__":
    main()
