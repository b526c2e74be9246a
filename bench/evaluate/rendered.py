"""Score added lights on the rendered test scenes."""

from pathlib import Path

import torch
from torch import Tensor
from torchvision.utils import save_image
from tqdm import tqdm

from bench.evaluate.scoring import (
    Case,
    candidates,
    cells,
    photo_of,
    planes,
    scored,
    summarize,
    trained,
    write_metrics,
)
from bench.metrics import level
from bench.stage import Stage
from bench.views import LIGHTS, View, view_files
from relight import Light, Relighter

SHEET_ROWS, FAILURES = 12, 6


def score_views(relighter: Relighter, folder: Path) -> tuple[list[Case], list[Tensor]]:
    """Every light of every view, and each one's input, hint, result and truth."""
    cases: list[Case] = []
    rows = []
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
            rows.append(cells(torch.cat([pictures[:1], lit * level(lit)])))
    return cases, rows


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    cases, rows = score_views(trained(stage), stage.data / "views/test")
    write_metrics(stage.results / "rendered.json", summarize(cases))
    worst = sorted(range(len(cases)), key=lambda n: cases[n].psnr - cases[n].input_psnr)
    sheets = {
        "rendered": rows[::LIGHTS][:SHEET_ROWS],
        "failures": [rows[n] for n in worst[:FAILURES]],
    }
    for name, shown in sheets.items():
        save_image(torch.cat(shown), stage.results / f"{name}.jpg", nrow=8)


if __name__ == "__main__":
    main()
