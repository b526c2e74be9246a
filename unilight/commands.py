"""Running a command so that a usage error is one line."""

import typer


def run(app: typer.Typer) -> None:
    try:
        raise SystemExit(app(standalone_mode=False))
    except typer.TyperException as error:  # a usage error, without the usage text above it
        typer.echo(f"error: {error.format_message()}", err=True)
        raise SystemExit(2) from None
