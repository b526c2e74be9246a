"""The `relight` command."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from unilight.commands import run

if TYPE_CHECKING:
    from relight.edit import Edit, Fixture, Light, Reference

Fields = dict[str, object]
Value = TypeVar("Value", "Light", "Fixture")
app = typer.Typer(add_completion=False, rich_markup_mode=None)
LIGHT_FORM = "X,Y,Z[,color=C,intensity=I,radius=R]"
FIXTURE_FORM = "MASK[,change=C,color=C,lit=yes|no]"
REFERENCE_OPTIONS = "--text, --image, --envmap and --irradiance"


@app.callback()
def relight() -> None:
    """Place lights in photos, switch their lamps, soften their shadows and borrow a light."""


def _parse(option: str, text: str, kind: "type[Value]", first: Callable[[str], Fields]) -> "Value":
    """A leading value, which `first` reads, and then settings as `,key=value`."""
    from relight.edit import explain

    leading, *settings = re.split(r",(?=\s*\w+\s*=)", text.strip().rstrip(","))
    try:
        fields = first(leading)
        for setting in settings:
            key, value = (part.strip() for part in setting.split("=", 1))
            if key in fields:
                raise ValueError(f"{key} is given twice")
            is_rgb = key == "color" and re.fullmatch(r"[\d.\s]+(,[\d.\s]+){2}", value)
            fields[key] = value.split(",") if is_rgb else value
        return kind.model_validate(fields)
    except ValueError as error:
        raise ValueError(f"{option} {text!r}: {explain(error)}") from None


def _position(text: str) -> Fields:
    if text.count(",") != 2:
        raise ValueError(f"write {LIGHT_FORM}")
    return {"position": text.split(",")}


def parse_light(text: str) -> "Light":
    from relight.edit import Light

    return _parse("--light", text, Light, _position)


def parse_fixture(text: str) -> "Fixture":
    from relight.edit import Fixture

    return _parse("--fixture", text, Fixture, lambda path: {"mask": Path(path.strip())})


def _given(**options: object) -> Fields:
    return {name: value for name, value in options.items() if value is not None}


def _reference(saved: "Reference | None", sources: Fields, settings: Fields) -> Fields | None:
    """A source replaces a saved reference's, and so do settings."""
    if len(sources) > 1 or (settings and not (sources or saved)):
        raise ValueError(f"a reference needs exactly one of {REFERENCE_OPTIONS}")
    if saved is None:
        return sources | settings or None
    kept = dict(saved) | (
        dict.fromkeys(("text", "image", "envmap", "irradiance")) if sources else {}
    )
    return kept | sources | settings


def _edit(
    file: Path | None,
    lights: list[str],
    fixtures: list[str],
    reference: tuple[Fields, Fields],
    given: Fields,
) -> "Edit":
    from relight.edit import Edit

    saved = Edit.load(file) if file else Edit()
    added = {
        "reference": _reference(saved.reference, *reference),
        "lights": [*saved.lights, *map(parse_light, lights)],
        "fixtures": [*saved.fixtures, *map(parse_fixture, fixtures)],
    }
    return Edit.model_validate(dict(saved) | added | given)


def _outputs(photos: list[Path], output: Path, into_folder: bool, overwrite: bool) -> list[Path]:
    from unilight.images import WRITABLE, check_writable

    if into_folder and output.suffix.lower() in WRITABLE and not output.is_dir():
        raise ValueError(f"-o {output}: several photos need a folder")
    targets = (
        [
            output / (photo.name if photo.suffix.lower() in WRITABLE else f"{photo.name}.png")
            for photo in photos
        ]
        if into_folder
        else [output]
    )
    taken = set()
    for target in targets:
        check_writable(target)
        if target.exists() and not overwrite:
            raise FileExistsError(f"{target} exists: pass --overwrite to replace it")
        if target.name.casefold() in taken:
            raise ValueError(f"two photos would both be written to {target}")
        taken.add(target.name.casefold())
    return targets


def _report(error: Exception) -> None:
    from relight.edit import explain

    typer.echo(f"error: {explain(error)}", err=True)


@app.command()
def apply(
    photos: Annotated[
        list[Path], typer.Argument(metavar="PHOTO...", help="JPEG, PNG, WebP, EXR or HDR.")
    ],
    output: Annotated[
        str, typer.Option("--output", "-o", help="A .jpg, .png, .webp or .exr file, or a folder.")
    ],
    light: Annotated[
        list[str] | None,
        typer.Option(metavar=LIGHT_FORM, help="Add a light: x right, y up, z toward the camera."),
    ] = None,
    ambient: Annotated[
        float | None, typer.Option(help="Scale the photo's own light. [default: 1]")
    ] = None,
    ambient_color: Annotated[str | None, typer.Option(help="Tint the photo's own light.")] = None,
    fixture: Annotated[
        list[str] | None,
        typer.Option(metavar=FIXTURE_FORM, help="Switch a masked lamp: -1 off, 1 on or doubled."),
    ] = None,
    softness: Annotated[
        float | None, typer.Option(help="From -1, sharper shadows, to 1, softer. [default: 0]")
    ] = None,
    text: Annotated[str | None, typer.Option(help="Relight as this describes.")] = None,
    image: Annotated[Path | None, typer.Option(help="Relight like this photo.")] = None,
    envmap: Annotated[Path | None, typer.Option(help="Relight by this 2:1 panorama.")] = None,
    irradiance: Annotated[
        Path | None, typer.Option(help="Relight like this irradiance map.")
    ] = None,
    strength: Annotated[
        float | None, typer.Option(help="How much of that reference, from 0 to 1. [default: 1]")
    ] = None,
    rotation: Annotated[
        float | None, typer.Option(help="Turn the reference, in degrees. [default: 0]")
    ] = None,
    sky: Annotated[
        bool | None, typer.Option("--sky/--no-sky", help="Take the reference's sky too.")
    ] = None,
    edit: Annotated[
        Path | None, typer.Option(help="A saved edit, which the options above add to.")
    ] = None,
    fov: Annotated[
        float | None, typer.Option(help="Degrees across the long side. [default: EXIF, or 39.6]")
    ] = None,
    steps: Annotated[int, typer.Option(help="Sampling steps.")] = 1,
    guidance: Annotated[float, typer.Option(help="Classifier-free guidance.")] = 1.0,
    seed: Annotated[int, typer.Option(help="Matters from two steps up.")] = 0,
    joint: Annotated[
        bool, typer.Option("--joint", help="One pass, for up to three lights and a fixture.")
    ] = False,
    weights: Annotated[Path | None, typer.Option(help="A folder of other weights.")] = None,
    device: Annotated[str, typer.Option(help="cpu, cuda, mps or auto.")] = "cpu",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace existing files.")] = False,
) -> None:
    """Relight photos with one edit."""
    from relight.edit import Sampling

    into_folder = len(photos) > 1 or Path(output).is_dir() or output.endswith(("/", "\\"))
    try:
        chosen, sampling = (
            _edit(
                edit,
                light or [],
                fixture or [],
                (
                    _given(text=text, image=image, envmap=envmap, irradiance=irradiance),
                    _given(strength=strength, rotation=rotation, sky=sky),
                ),
                _given(ambient=ambient, ambient_color=ambient_color, softness=softness),
            ),
            Sampling(steps=steps, guidance=guidance, seed=seed),
        )
        targets = _outputs(photos, Path(output), into_folder, overwrite)
        if not into_folder:
            photos[0].open("rb").close()  # a mistyped name need not wait for the models

        from relight.relighter import Relighter

        relighter = Relighter.load(weights, device)
        if chosen.reference:
            relighter.references(chosen.reference)  # a bad one is reported once, not for each photo
    except (OSError, ValueError) as error:
        _report(error)
        raise typer.Exit(1) from None
    failed = False
    for photo, target in zip(photos, targets, strict=True):
        try:
            picture = relighter.open(photo, fov=fov).render(
                chosen, joint=joint, **sampling.model_dump()
            )
            target.parent.mkdir(parents=True, exist_ok=True)
            picture.save(target)
        except (OSError, ValueError) as error:
            _report(error)
            failed = True
    raise typer.Exit(failed)


def main() -> None:
    run(app)
