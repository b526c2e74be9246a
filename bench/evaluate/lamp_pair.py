"""Score one real lamp, from the folder in RELIGHT_LAMP_PAIR that holds `on.png` and `off.png`.

RELIGHT_LAMP_CLICK is where the lamp is, as `u,v`. Its mask is what a click there gives in `on.png`.
"""

import os
from pathlib import Path

import torch

from bench.evaluate.controls import Trial
from bench.evaluate.scoring import planes, trained, write_metrics
from bench.stage import Stage
from relight import Edit, Fixture, Relighter
from relight.mask import Mask
from relight.segmenter import Segmenter


def score_pair(relighter: Relighter, folder: Path, u: float, v: float) -> dict[str, object]:
    on, off = (relighter.open(folder / f"{state}.png") for state in ("on", "off"))
    mask, scores = Mask.read(Segmenter().open(on)(u, v)), {}
    cover = torch.from_numpy(mask.coverage(on.height, on.width))
    for kind, before, after, change in (("lamp_off", on, off, -1), ("lamp_on", off, on, 1)):
        fixture = Fixture(mask=mask, change=change)
        photo, target = (planes(scene.render(Edit()).linear) for scene in (before, after))
        result = planes(before.render(Edit(fixtures=[fixture])).linear)
        trial = Trial(kind, photo, result, target, cover, before.looks_lit(fixture) == (change < 0))
        scores[kind] = {name: round(value, 2) for name, value in trial.scores().items()}
    return dict(scores)


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    metrics: object = {"status": "not run"}
    if folder := os.environ.get("RELIGHT_LAMP_PAIR"):
        u, v = map(float, os.environ["RELIGHT_LAMP_CLICK"].split(","))
        metrics = score_pair(trained(stage), Path(folder), u, v)
    write_metrics(stage.results / "lamp_pair.json", metrics)


if __name__ == "__main__":
    main()
