"""The `unilight` command."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from unilight.commands import Device, Weights, printable, report, reporting, run

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    help="Search by light; make maps.",
)


def _report(problems: Sequence[object]) -> None:
    for problem in problems:
        report(str(problem))


def _check_one(*queries: object) -> None:
    if queries.count(None) != len(queries) - 1:
        raise ValueError("give exactly one of --text, --image, --envmap and --irradiance")


@app.command()
def index(
    folder: Annotated[Path, typer.Argument(help="Photos and panoramas, at any depth.")],
    file: Annotated[
        Path | None, typer.Option(help="Where to keep the index. [default: in the folder]")
    ] = None,
    weights: Weights = None,
    device: Device = "cpu",
) -> None:
    """Embed what is new or changed in a folder."""
    with reporting():
        if not folder.is_dir():  # a mistyped name need not wait for the models
            raise NotADirectoryError(f"there is no folder {folder}")

        from unilight import Index, UniLight

        built = Index.build(folder, UniLight.load(weights, device), file=file, progress=True)
    _report(built.problems)
    held = ", ".join(f"{name} {count}" for name, count in built.counts.items()) or "nothing"
    typer.echo(f"Embedded {built.embedded}. {printable(built.file)} holds: {held}.")
    raise typer.Exit(bool(built.problems))


@app.command()
def search(
    place: Annotated[
        Path, typer.Argument(metavar="[FOLDER]", help="An indexed folder, or an index file.")
    ] = Path(),
    text: Annotated[str | None, typer.Option(help="Search by a description.")] = None,
    image: Annotated[Path | None, typer.Option(help="Search by a photo.")] = None,
    envmap: Annotated[Path | None, typer.Option(help="Search by a 2:1 panorama.")] = None,
    irradiance: Annotated[Path | None, typer.Option(help="Search by an irradiance map.")] = None,
    modality: Annotated[
        Literal["text", "image", "envmap", "irradiance"] | None,
        typer.Option(help="What to find. [default: all]"),
    ] = None,
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many to find.")] = 10,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
    weights: Weights = None,
    device: Device = "cpu",
) -> None:
    """List the files whose light is most like the query's."""
    with reporting():
        _check_one(text, image, envmap, irradiance)

        from unilight import Index, UniLight

        model = UniLight.load(weights, device)
        opened = Index.open(place, model, progress=True)
        light = model.embed(text=text, image=image, envmap=envmap, irradiance=irradiance)
        matches = opened.search(light, modality, count)
    _report(opened.problems)
    if as_json:
        typer.echo(json.dumps([asdict(match) for match in matches], indent=2, default=str))
        return
    for match in matches:
        turn = "" if match.rotation_degrees is None else f"turn {match.rotation_degrees:+d}"
        typer.echo(f"{match.score:6.3f}  {match.modality:10}  {turn:9}  {printable(match.path)}")
    if not matches:
        typer.echo(f"The index holds no {modality or 'file'}.", err=True)


@app.command("envmap")
def generate(
    output: Annotated[Path, typer.Option("--output", "-o", help="An .exr or .hdr file.")],
    text: Annotated[str | None, typer.Option(help="From a description.")] = None,
    image: Annotated[Path | None, typer.Option(help="From a photo.")] = None,
    envmap: Annotated[Path | None, typer.Option(help="From a 2:1 panorama.")] = None,
    irradiance: Annotated[Path | None, typer.Option(help="From an irradiance map.")] = None,
    width: Annotated[int, typer.Option(help="Even, from 16 to 8192.")] = 1024,
    seed: Annotated[int, typer.Option(help="Each gives another map of the same light.")] = 0,
    weights: Weights = None,
    device: Device = "cpu",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False,
) -> None:
    """Make a 360° HDR map with the light of a description or a picture."""
    with reporting():
        _check_one(text, image, envmap, irradiance)
        if output.exists() and not overwrite:
            raise FileExistsError(f"{output} exists: pass --overwrite to replace it")

        from unilight.envmap import ENDINGS
        from unilight.formats import check_writable

        check_writable(output, ENDINGS)

        from unilight import UniLight

        model = UniLight.load(weights, device)
        light = model.embed(text=text, image=image, envmap=envmap, irradiance=irradiance)
        made = model.generate_envmap(light, width, seed)
        output.parent.mkdir(parents=True, exist_ok=True)
        made.save(output)


@app.command()
def fetch(
    folder: Annotated[Path, typer.Argument(help="Where to keep the maps.")],
    count: Annotated[
        int | None,
        typer.Option("--count", "-n", min=1, help="Only the most popular. [default: all]"),
    ] = None,
    weights: Weights = None,
    device: Device = "cpu",
) -> None:
    """Download Poly Haven's HDR maps at 1k, and index them."""
    from tqdm import tqdm

    from unilight import poly_haven

    problems = []
    with reporting():
        files = {name: folder / f"{name}.exr" for name in poly_haven.map_names()[:count]}
        folder.mkdir(parents=True, exist_ok=True)
    for name in tqdm([name for name in files if not files[name].exists()], "fetching", unit="map"):
        try:
            poly_haven.download(name, files[name])
        except OSError as error:
            problems.append(f"cannot fetch {name}: {error}")
    _report(problems)
    try:
        index(folder, None, weights, device)
    except typer.Exit as end:
        raise typer.Exit(end.exit_code or bool(problems)) from None


def main() -> None:
    run(app)
