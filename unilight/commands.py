"""What the commands share: some options, and errors that take one line."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

Weights = Annotated[Path | None, typer.Option(help="A folder of other weights.")]
Device = Annotated[str, typer.Option(help="cpu, cuda, mps or auto.")]


def printable(text: object) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(text))


def report(error: Exception | str, file: Path | None = None) -> None:
    """Above any progress bar, and naming the file that it is about."""
    from tqdm import tqdm

    from unilight.errors import explain

    message = error if isinstance(error, str) else explain(error)
    if file and file.stem not in message:
        message = f"{file}: {message}"
    tqdm.write(f"error: {printable(message)}", sys.stderr)


@contextmanager
def reporting() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        report(error)
        raise SystemExit(1) from None


def run(app: typer.Typer) -> None:
    try:
        raise SystemExit(app(standalone_mode=False))
    except typer.TyperException as error:  # a usage error, without the usage text above it
        typer.echo(f"error: {error.format_message()}", err=True)
        raise SystemExit(2) from None
