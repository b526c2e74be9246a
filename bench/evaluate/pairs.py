"""Score real lamps switched on and off by TokenLight's protocol: 960 px, and nothing fitted.

RELIGHT_VISIBLE_FIXTURE and RELIGHT_PAIRS each name a folder, whose subfolders hold pictures named
`on`, `off` and `mask`.
"""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from bench.evaluate.scoring import folders_holding, planes, trained, write_metrics
from bench.metrics import interval, level
from bench.pairs import read_mask, read_pair
from bench.perceptual import Judge
from bench.stage import Stage
from relight import Edit, Fixture, Relighter
from unilight import tone
from unilight.commands import reporting

SETS = {"visible_fixture_60": "RELIGHT_VISIBLE_FIXTURE", "own_pairs": "RELIGHT_PAIRS"}
LONG_SIDE = 960


def displayed(folder: Path) -> tuple[Tensor, Tensor]:
    """On and off. Linear pictures share one exposure and go through Reinhard (supplement A.2)."""
    on, off = read_pair(folder, LONG_SIDE)
    lit, unlit = on.linear(), off.linear()
    if not on.is_hdr:
        return tone.encode(lit), tone.encode(unlit)
    return tone.reinhard(lit * level(lit)), tone.reinhard(unlit * level(lit))


def score_pairs(relighter: Relighter, judge: Judge, folders: list[Path]) -> dict[str, Any]:
    scores, scenes = defaultdict(list), []
    for folder in tqdm(folders, "pairs"):
        on, off = displayed(folder)
        mask = read_mask(folder, *on.shape[2:])
        for before, after, lit in ((on, off, True), (off, on, False)):
            codes = (255 * before[0]).round().to(torch.uint8).permute(1, 2, 0).numpy()
            fixture = Fixture(mask=mask, change=-1 if lit else 1, lit=lit)
            result = relighter.open(codes).render(Edit(fixtures=[fixture])).linear
            scenes.append(str(folder))
            for method, picture in (("input", before), ("ours", tone.encode(planes(result)))):
                for metric, value in judge(picture, after).items():
                    scores[method, metric].append(value)
    report: dict[str, Any] = {"pairs": len(folders), "input": {}, "ours": {}}
    for (method, metric), values in scores.items():
        mean = round(float(np.mean(values)), 3)
        report[method][metric] = {"mean": mean, "interval": interval(values, scenes, 3)}
    return report


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    report: dict[str, Any] = {name: {"status": "not run"} for name in SETS}
    for name, variable in SETS.items():
        if folders := folders_holding(variable, "on.*"):
            judge = Judge(stage.params["objects"]["vgg"], kept=1)  # features are large at this size
            with reporting():
                report[name] = score_pairs(trained(stage), judge, folders)
    write_metrics(stage.results / "pairs.json", report)


if __name__ == "__main__":
    main()
