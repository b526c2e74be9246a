"""Export the point-light benchmark's cases, and score another method's pictures of them."""

import json
from pathlib import Path
from typing import Annotated

import typer
import yaml
from PIL import Image
from torch import Tensor

from bench.evaluate.objects import Case, cases_in, scored, table
from bench.perceptual import Judge
from unilight.commands import reporting, run
from unilight.formats import READABLE
from unilight.images import read_photo
from unilight.modalities import sized
from unilight.photo import Photo
from unilight.writing import write_picture

app = typer.Typer(add_completion=False, rich_markup_mode=None, help=__doc__)
Profile = Annotated[str, typer.Option(help="Whose rendered cases to use.")]


def _cases(profile: str) -> list[Case]:
    if not (cases := list(cases_in(Path("data", profile, "views/objects")))):
        raise ValueError(f"there are no cases yet: run dvc repro render@{profile}-objects")
    return cases


@app.command()
def export(folder: Path, profile: Profile = "cpu") -> None:
    """For each case, the photo, its light as JSON, and that light's panorama."""
    with reporting():
        cases = _cases(profile)
        folder.mkdir(parents=True)
        for case in cases:
            Image.fromarray(case.photo).save(folder / f"{case.name}.png")
            write_picture(folder / f"{case.name}.envmap.exr", Photo(case.envmap))
            light = case.light.model_dump(include={"position", "radius", "intensity"})
            light["fov_degrees"] = case.view.facts["fov_degrees"]
            (folder / f"{case.name}.json").write_text(json.dumps(light, indent=2))


@app.command()
def score(folder: Path, profile: Profile = "cpu") -> None:
    """Print the scores of a folder that has a picture named after each case."""
    with reporting():
        cases = _cases(profile)
        files = {each.stem: each for each in folder.iterdir() if each.suffix.lower() in READABLE}
        if missing := [case.name for case in cases if case.name not in files]:
            raise ValueError(f"{folder} lacks {len(missing)} pictures, such as {missing[0]}.png")

        def pictures(case: Case) -> dict[str, Tensor]:
            height, width = case.view.layers["sky"].shape[:2]
            return {folder.name: sized(read_photo(files[case.name]).linear(), (height, width))}

        params = yaml.safe_load(Path("params.yaml").read_text())["profiles"][profile]
        scores, _ = scored(cases, pictures, Judge(params["objects"]["vgg"]))
        typer.echo(json.dumps(table(scores, cases), indent=2))


if __name__ == "__main__":
    run(app)
