"""The template, filled with a profile's metrics."""

import base64
import io
import json
import statistics
from pathlib import Path
from typing import Any

from jinja2 import ChainableUndefined, Environment, FileSystemLoader
from markdown_it import MarkdownIt
from PIL import Image

from bench.stage import Stage

WIDEST = 1248


def _number(value: Any, form: str) -> str:
    """Blank where a small run has no such case."""
    return format(value, form) if isinstance(value, int | float) else ""


def _bounded(row: Any, name: str, form: str = "+.2f", ends: str | None = None) -> str:
    """A score, and its interval if it has one."""
    bounds = " to ".join(format(end, form) for end in row[ends or f"{name}_interval"] or ())
    return _number(row[name], form) + (f" ({bounds})" if bounds else "")


def _cell(text: str) -> str:
    """A user's folder name, which must stay text in a table."""
    return "".join(each if each.isalnum() or each == " " else f"&#{ord(each)};" for each in text)


class _Row(dict[str, Any]):
    def __missing__(self, key: str) -> ChainableUndefined:
        return ChainableUndefined()


def as_markdown(stage: Stage) -> str:
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=ChainableUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters |= {"n": _number, "bounded": _bounded, "cell": _cell, "stdev": statistics.stdev}
    files = [*stage.results.glob("*.json"), *stage.results.glob("unilight/*.json")]
    results = {file.stem: json.loads(file.read_text(), object_hook=_Row) for file in files}
    return pages.get_template("report.md.jinja").render(
        results, profile=stage.profile, scored=stage.scored, params=stage.params
    )


def _inlined(file: Path) -> str:
    picture, coded = Image.open(file).convert("RGB"), io.BytesIO()
    picture.thumbnail((WIDEST, 4 * WIDEST))
    picture.save(coded, "WEBP", quality=75)
    return "data:image/webp;base64," + base64.b64encode(coded.getvalue()).decode()


def as_html(text: str, pictures: Path) -> str:
    markdown = MarkdownIt("js-default")  # with tables, and without raw HTML
    tokens = markdown.parse(text)
    for image in (
        part for token in tokens for part in token.children or () if part.type == "image"
    ):
        image.attrs["src"] = _inlined(pictures / str(image.attrs["src"]))
    return str(markdown.renderer.render(tokens, markdown.options, {}))
