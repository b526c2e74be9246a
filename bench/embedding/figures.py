"""The paper's Figures 4 to 6, for our weights."""

from pathlib import Path

import torch
from matplotlib.figure import Figure
from PIL import Image
from torch import Tensor

from bench.embedding.scores import cosines, retrieval
from unilight.drawing import map_picture, pil_of
from unilight.modalities import PICTURES, Modality, display_of

HEIGHT = 80


def rotation_curve(degrees: list[int], similarity: Tensor, file: Path) -> None:
    """`similarity` is turns x maps."""
    figure = Figure((5, 3), layout="constrained")
    axes = figure.subplots()
    axes.fill_between(degrees, *similarity.quantile(torch.tensor([0.25, 0.75]), 1), alpha=0.3)
    axes.plot(degrees, similarity.mean(1), "o-")
    axes.set(
        xlabel="Turn of the map, in degrees",
        ylabel="Cosine to the unturned map",
        xticks=degrees[::2],
    )
    figure.savefig(file)


def pair_matrices(tokens: dict[Modality, Tensor], file: Path) -> None:
    figure, names = Figure((11, 3.6), layout="constrained"), list(tokens)
    pairs = [[cosines(query, wanted) for wanted in tokens.values()] for query in tokens.values()]
    panels = {
        "Cosine of a match": lambda pair: float(pair.diagonal().mean()),
        "Mean reciprocal rank": lambda pair: retrieval(pair)["mrr"],
        "Median rank": lambda pair: retrieval(pair)["median_rank"],
    }
    for axes, (title, score) in zip(figure.subplots(1, 3), panels.items(), strict=True):
        values = [[score(pair) for pair in row] for row in pairs]
        axes.imshow(values, cmap="summer_r" if title == "Median rank" else "summer")
        axes.set(title=title, xlabel="Found", ylabel="Query")
        axes.set_xticks(range(len(names)), names, rotation=25)
        axes.set_yticks(range(len(names)), names)
        for y, row in enumerate(values):
            for x, value in enumerate(row):
                axes.text(x, y, f"{value:.2g}", ha="center", va="center")
    figure.savefig(file)


def harmonics_sheet(pictures: dict[Modality, Tensor], sh: list[Tensor], file: Path) -> None:
    """A row for each item: its pictures, and then each of `sh`."""
    count = len(sh[0])
    sheet = Image.new("RGB", (2 * HEIGHT * (2 + len(sh)), HEIGHT * count))
    for row in range(count):
        cells = [
            pil_of(display_of(name, pictures[name][row, None])).resize(
                (HEIGHT * (1 + (name == "envmap")), HEIGHT)
            )
            for name in PICTURES
        ]
        left = 0
        for cell in cells + [map_picture(each[row], HEIGHT) for each in sh]:
            sheet.paste(cell, (left, row * HEIGHT))
            left += cell.width
    sheet.save(file, quality=88)
