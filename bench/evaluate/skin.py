"""Score added lights by skin tone, on the same people, poses and lights in every tone."""

from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from bench.evaluate.scoring import (
    Case,
    candidates,
    photo_of,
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


def score_person(relighter: Relighter, file: Path) -> Iterator[Case]:
    """Only the person's pixels count, at an exposure that suits them."""
    view = View.read(file)
    scene = relighter.open(photo_of(view), fov=view.facts["fov_degrees"])
    person, group = (
        planes(view.layers["subject"])[0, 0] > 0.5,
        f"tone_{view.facts['skin_tone'] + 1}",
    )
    for index, light in enumerate(view.facts["lights"]):
        target = planes(view.layers[f"light{index}"]).clamp(min=0)[:, :, person, None]
        pictures = candidates(scene, Light(**light))[:, :, person, None]
        yield scored(file.parent.name, (group,), pictures, target * level(target))


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    metrics: object = {"status": "not run"}
    if files := view_files(stage.data / "views/skin_test"):
        relighter = trained(stage)
        metrics = summarize(
            [case for file in tqdm(files, "people") for case in score_person(relighter, file)]
        )
    write_metrics(stage.results / "skin.json", metrics)


if __name__ == "__main__":
    main()
