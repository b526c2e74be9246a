"""An edit from a command's options. Nothing is loaded until one is parsed."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from relight.edit import Edit, Fixture, Light, Reference

Fields = dict[str, object]
LIGHT_FORM = "X,Y,Z[,KEY=VALUE]..."
FIXTURE_FORM = "MASK[,change=C,color=C,lit=yes|no]"
REFERENCE_OPTIONS = "--text, --image, --envmap and --irradiance"


def _value(key: str, text: str) -> str | list[str]:
    is_rgb = key == "color" and re.fullmatch(r"[\d.\s]+(,[\d.\s]+){2}", text)
    if key == "size" and re.fullmatch(r"[\d.]+", text):
        return [text, text]
    return re.split("[,x×]", text) if is_rgb or key in ("aim", "size") else text


def _parse[Value: (Light, Fixture)](
    option: str, text: str, kind: type[Value], first: Callable[[str], Fields]
) -> Value:
    """A leading value, which `first` reads, and then settings as `,key=value`."""
    from unilight.errors import explain

    spelt = re.sub(r",\s*(sun|negative)\s*(?=,|$)", r",\1=yes", text.strip().rstrip(","))
    leading, *settings = re.split(r",(?=\s*\w+\s*=)", spelt)
    try:
        fields = first(leading)
        for setting in settings:
            key, value = (part.strip() for part in setting.split("=", 1))
            if key in fields:
                raise ValueError(f"{key} is given twice")
            fields[key] = _value(key, value)
        return kind.model_validate(fields)
    except ValueError as error:
        raise ValueError(f"{option} {text!r}: {explain(error)}") from None


def _position(text: str) -> Fields:
    if text.count(",") != 2:
        raise ValueError(f"write {LIGHT_FORM}")
    return {"position": text.split(",")}


def parse_light(text: str) -> Light:
    from relight.edit import Light

    return _parse("--light", text, Light, _position)


def parse_fixture(text: str) -> Fixture:
    from relight.edit import Fixture

    return _parse("--fixture", text, Fixture, lambda path: {"mask": Path(path.strip())})


def given(**options: object) -> Fields:
    return {name: value for name, value in options.items() if value is not None}


def _reference(saved: Reference | None, sources: Fields, settings: Fields) -> Fields | None:
    """A source replaces a saved reference's, and so do settings."""
    if len(sources) > 1 or (settings and not (sources or saved)):
        raise ValueError(f"a reference needs exactly one of {REFERENCE_OPTIONS}")
    if saved is None:
        return sources | settings or None
    unset = dict.fromkeys(("text", "image", "envmap", "irradiance") if sources else ())
    return dict(saved) | unset | sources | settings


def edit_of(
    file: Path | None,
    lights: list[str] | None,
    fields: Fields,
    fixtures: list[str] | None = None,
    reference: tuple[Fields, Fields] = ({}, {}),
) -> Edit:
    """Lights and fixtures add to those of a saved edit, and the rest overrides it."""
    from relight.edit import Edit

    saved = Edit.load(file) if file else Edit()
    added = {
        "reference": _reference(saved.reference, *reference),
        "lights": [*saved.lights, *map(parse_light, lights or [])],
        "fixtures": [*saved.fixtures, *map(parse_fixture, fixtures or [])],
    }
    kept = {name: getattr(saved, name) for name in saved.model_fields_set}
    return Edit.model_validate(kept | added | fields)
