"""Contact sheets of photos under each kind of light, for finding faults by eye."""

import argparse
from pathlib import Path

import torch
from torch import Tensor
from torchvision.utils import save_image
from tqdm import tqdm

from bench.evaluate.scoring import cells, planes
from relight import Edit, Light, Relighter, Scene
from unilight import tone

CELL, ROWS = 256, 8
EDITS = (
    Edit(),
    Edit(ambient=0, lights=[Light(position=(-1.4, 1.0, 1.3), intensity=6)]),
    Edit(ambient=0, lights=[Light(position=(0, 2.2, 0.8), intensity=7, radius=0.3)]),
    Edit(ambient=0.12, lights=[Light(position=(x, 0.7, -0.6), intensity=6) for x in (-1.6, 1.6)]),
    Edit(
        ambient=0.05,
        lights=[
            Light(position=(x, 0.3, 0.8), color=color, intensity=3, radius=0.3)
            for x, color in ((-1.3, "#ff3fb4"), (1.3, "#35c8ff"))
        ],
    ),
    Edit(softness=1),
)


def row(scene: Scene) -> list[Tensor]:
    """The photo, a key alone, a top light alone, rim, neon, softer shadows, normals and albedo."""
    pictures = [planes(scene.render(edit, max_side=2 * CELL).linear) for edit in EDITS]
    pictures += [tone.decode(scene.geometry.normals / 2 + 0.5), scene.geometry.albedo]
    return [cells(picture, CELL) for picture in pictures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", nargs="+", type=Path)
    parser.add_argument("--weights", type=Path, help="a folder; the default is the shipped ones")
    parser.add_argument("--output", type=Path, default=Path("data/sheets"))
    arguments = parser.parse_args()
    relighter = Relighter.load(arguments.weights)
    rows = [row(relighter.open(photo)) for photo in tqdm(arguments.photos, "photos")]
    arguments.output.mkdir(parents=True, exist_ok=True)
    for page in range(0, len(rows), ROWS):
        sheet = torch.cat([cell for each in rows[page : page + ROWS] for cell in each])
        save_image(sheet, arguments.output / f"{page // ROWS}.png", nrow=len(rows[0]), padding=0)


if __name__ == "__main__":
    main()
