"""The `relight-demo` command."""

from pathlib import Path
from typing import Annotated

import typer


def serve(
    port: Annotated[
        int | None, typer.Option(help="[default: the first free one from 7860]")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
    index: Annotated[
        list[Path] | None, typer.Option(help="An indexed folder or an index file, to search in.")
    ] = None,
    weights: Annotated[
        Path | None, typer.Option(help="A folder of other relighting weights.")
    ] = None,
    search_weights: Annotated[
        Path | None, typer.Option(help="A folder of other UniLight weights.")
    ] = None,
    device: Annotated[str, typer.Option(help="cpu, cuda, mps or auto.")] = "cpu",
) -> None:
    """Open the light editor, the search and the map maker in a browser."""
    from demo.app import launch
    from demo.finder import Finder
    from relight import Relighter
    from unilight import Index, UniLight
    from unilight.errors import explain

    try:
        relighter = Relighter.load(weights, device)
        is_shared = not (weights or search_weights)
        model = relighter.references.model if is_shared else UniLight.load(search_weights, device)
        finder = Finder(model, [Index.open(place, model, progress=True) for place in index or []])
        launch(relighter, finder, server_port=port, inbrowser=browser)
    except (OSError, ValueError) as error:
        raise SystemExit(f"error: {explain(error)}") from None


def main() -> None:
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command()(serve)
    app()


if __name__ == "__main__":
    main()
