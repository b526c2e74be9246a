"""The `relight` command."""

from pathlib import Path
from typing import Annotated

import typer

from relight.batch import check_free, planned
from relight.options import FIXTURE_FORM, LIGHT_FORM, edit_of, given
from unilight.commands import Device, Weights, report, reporting, run
from unilight.formats import NAMES, WRITABLE, check_writable

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    help="Place lights in photos, switch their lamps, soften their shadows and borrow a light.",
)
Lights = Annotated[
    list[str] | None,
    typer.Option(
        metavar=LIGHT_FORM,
        help="Add a light: x right, y up, z toward the camera. Its keys are color, intensity, "
        "radius, aim, cone, feather, size, sun, negative and only.",
    ),
]
Ambient = Annotated[float | None, typer.Option(help="Scale the photo's own light. [default: 1]")]
Exposure = Annotated[float | None, typer.Option(help="Stops, over all the light. [default: 0]")]
EditFile = Annotated[Path | None, typer.Option(help="A saved edit, which other options add to.")]
Fov = Annotated[
    float | None,
    typer.Option(min=1, max=170, help="Degrees across the long side. [default: EXIF, or 39.6]"),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace existing files.")]


@app.command()
def apply(
    photos: Annotated[
        list[Path], typer.Argument(metavar="PHOTO...", help=f"{NAMES} files, or folders of them.")
    ],
    output: Annotated[
        str, typer.Option("--output", "-o", help=f"A folder, or a file: {' '.join(WRITABLE)}")
    ],
    light: Lights = None,
    ambient: Ambient = None,
    exposure: Exposure = None,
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
    edit: EditFile = None,
    format: Annotated[
        str | None,
        typer.Option(help="The ending of files in a folder. [default: each photo's own]"),
    ] = None,
    layers: Annotated[
        bool, typer.Option("--layers", help="Write EXR, with a layer for each light and for shape.")
    ] = False,
    fov: Fov = None,
    steps: Annotated[int | None, typer.Option(help="Sampling steps. [default: 1]")] = None,
    guidance: Annotated[float | None, typer.Option(help="Classifier-free. [default: 1]")] = None,
    seed: Annotated[
        int | None, typer.Option(help="Matters from two steps up. [default: 0]")
    ] = None,
    joint: Annotated[
        bool, typer.Option("--joint", help="One pass, for up to three lights and a fixture.")
    ] = False,
    weights: Weights = None,
    device: Device = "cpu",
    overwrite: Overwrite = False,
) -> None:
    """Relight photos with one edit."""
    from tqdm import tqdm

    with reporting():
        chosen = edit_of(
            edit,
            light,
            given(
                ambient=ambient, ambient_color=ambient_color, softness=softness, exposure=exposure
            ),
            fixture,
            (
                given(text=text, image=image, envmap=envmap, irradiance=irradiance),
                given(strength=strength, rotation=rotation, sky=sky),
            ),
        ).sampled(steps=steps, guidance=guidance, seed=seed)
        ending = f".{format.lower().removeprefix('.')}" if format else None
        if layers and (joint or ending not in (None, ".exr")):
            raise ValueError("--layers writes EXR files, and cannot go with --joint")
        jobs = planned(photos, output, ".exr" if layers else ending)
        if len(jobs) == 1:  # a mistyped name need not wait for the models
            check_free(jobs[0][1], overwrite)
            jobs[0][0].open("rb").close()

        from relight.relighter import Relighter

        relighter = Relighter.load(weights, device)
        if chosen.reference:
            relighter.references(chosen.reference)  # a bad one is reported once, not for each photo
    failed = 0
    for photo, target in tqdm(jobs, unit="photo", disable=len(jobs) == 1):
        try:
            check_free(target, overwrite)
            scene = relighter.open(photo, fov=fov)
            target.parent.mkdir(parents=True, exist_ok=True)
            if layers:
                scene.save_layers(chosen, target)
            else:
                scene.render(chosen, joint=joint).save(target)
            del scene  # before the next is read
        except (OSError, ValueError) as error:
            report(error, photo)
            failed += 1
    if failed and len(jobs) > 1:
        report(f"{failed} of {len(jobs)} photos were not relit")
    raise typer.Exit(bool(failed))


@app.command()
def sweep(
    photo: Annotated[Path, typer.Argument(help=f"A {NAMES} file.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="An .mp4 or .gif file.")],
    light: Lights = None,
    path: Annotated[
        list[str] | None,
        typer.Option(
            metavar="X,Y,Z", help="A point on the way; give two or more. [default: a circle]"
        ),
    ] = None,
    ambient: Ambient = None,
    exposure: Exposure = None,
    edit: EditFile = None,
    frames: Annotated[int, typer.Option(help="How many pictures.")] = 48,
    fps: Annotated[int, typer.Option(help="Pictures a second.")] = 24,
    max_side: Annotated[int, typer.Option(help="The long side, in pixels.")] = 1280,
    fov: Fov = None,
    weights: Weights = None,
    device: Device = "cpu",
    overwrite: Overwrite = False,
) -> None:
    """Film the last light as it moves along a path."""
    from relight.animation import Sweep
    from relight.film import ENDINGS

    with reporting():
        chosen = edit_of(edit, light, given(ambient=ambient, exposure=exposure))
        points = [point.split(",") for point in path] if path else None
        way = Sweep.model_validate(given(path=points, frames=frames, fps=fps, max_side=max_side))
        check_writable(output, ENDINGS)
        check_free(output, overwrite)
        photo.open("rb").close()

        from relight.relighter import Relighter

        scene = Relighter.load(weights, device).open(photo, fov=fov)
        output.parent.mkdir(parents=True, exist_ok=True)
        scene.save_sweep(chosen, output, way, progress=True)


def main() -> None:
    run(app)
