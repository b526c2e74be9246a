"""The `relight-demo` command."""

from pathlib import Path
from typing import Annotated

import typer


def serve(
    port: Annotated[
        int | None, typer.Option(help="[default: the first free one from 7860]")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
    weights: Annotated[Path | None, typer.Option(help="A folder of other weights.")] = None,
    device: Annotated[str, typer.Option(help="cpu, cuda, mps or auto.")] = "cpu",
) -> None:
    """Open the light editor in a browser."""
    from demo.app import launch
    from relight import Relighter
    from relight.edit import explain

    try:
        launch(Relighter.load(weights, device), server_port=port, inbrowser=browser)
    except (OSError, ValueError) as error:
        raise SystemExit(f"error: {explain(error)}") from None


def main() -> None:
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command()(serve)
    app()


if __name__ == "__main__":
    main()
