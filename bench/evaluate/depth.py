"""Score depth on real photos, from the folder in RELIGHT_DEPTH.

Each subfolder holds an `rgb.*` picture and `depth_mm.png`, in which 0 is a hole.
"""

from pathlib import Path

import numpy as np
import torch
from PIL import Image

from bench.evaluate.scoring import folders_holding, trained, write_metrics
from bench.metrics import relative_depth_error
from bench.stage import Stage
from relight import Relighter
from relight.layers import resized


def score_photo(relighter: Relighter, folder: Path) -> dict[str, float]:
    truth = torch.from_numpy(np.asarray(Image.open(folder / "depth_mm.png"), np.float32))
    depth = resized(relighter.open(next(folder.glob("rgb.*"))).geometry.depth.cpu(), truth)[0, 0]
    guesses = {"relative_error": depth, "flat_relative_error": torch.ones_like(depth)}
    return {
        name: round(relative_depth_error(guess[truth > 0], truth[truth > 0]), 3)
        for name, guess in guesses.items()
    }


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    metrics: object = {"status": "not run"}
    if folders := folders_holding("RELIGHT_DEPTH", "depth_mm.png"):
        relighter = trained(stage)
        metrics = {folder.name: score_photo(relighter, folder) for folder in folders}
    write_metrics(stage.results / "depth.json", metrics)


if __name__ == "__main__":
    main()
