"""Score real objects under known distant lights, from the folder in RELIGHT_CAPTURES.

Each subfolder holds linear `NN.png` pictures, and `light_directions.txt` with a row for each. The
mean picture is the input, and each picture is a target.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from tqdm import tqdm

from bench.evaluate.scoring import (
    Case,
    candidates,
    folders_holding,
    planes,
    scored,
    summarize,
    trained,
    write_metrics,
)
from bench.stage import Stage
from relight import Light, Relighter
from relight.edit import MAX_DISTANCE


def score_object(relighter: Relighter, folder: Path) -> Iterator[Case]:
    files = sorted(folder.glob("[0-9]*.png"))
    pictures = [np.asarray(Image.open(file).convert("RGB"), np.float32) / 255 for file in files]
    scene = relighter.open(np.mean(pictures, 0))
    for picture, direction in zip(
        pictures, np.loadtxt(folder / "light_directions.txt"), strict=True
    ):
        light = Light(
            position=(MAX_DISTANCE * direction / np.linalg.norm(direction)).tolist(),
            intensity=MAX_DISTANCE**2,
        )
        yield scored(folder.name, ("all", folder.name), candidates(scene, light), planes(picture))


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    metrics: object = {"status": "not run"}
    if folders := folders_holding("RELIGHT_CAPTURES", "light_directions.txt"):
        relighter = trained(stage)
        metrics = summarize(
            [
                case
                for folder in tqdm(folders, "objects")
                for case in score_object(relighter, folder)
            ]
        )
    write_metrics(stage.results / "captures.json", metrics)


if __name__ == "__main__":
    main()
