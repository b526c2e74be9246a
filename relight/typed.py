"""JSON as people type and save it."""

import json
from collections.abc import Iterable
from typing import Any

MAX_BYTES = 100_000_000  # an edit with a large map embedded
MAX_TYPED_CHARACTERS = 300_000  # the lenient parser is slow
STRAIGHT_QUOTES = str.maketrans("“”„", '"""')


def _once_each(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"the key {key!r:.60} is given twice")
        fields[key] = value
    return fields


def _text(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")  # what older Windows editors save


def parsed(data: bytes) -> Any:
    """In any Unicode encoding, and with comments, trailing commas, bare keys or curly quotes."""
    if len(data) > MAX_BYTES:
        raise ValueError(f"it has over {MAX_BYTES:,} bytes, which is the limit")
    text = _text(data)
    try:
        try:
            return json.loads(text, object_pairs_hook=_once_each)
        except json.JSONDecodeError:
            if len(text) > MAX_TYPED_CHARACTERS:
                raise
            import json5

            return json5.loads(text.translate(STRAIGHT_QUOTES), object_pairs_hook=_once_each)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except ValueError as error:
        raise ValueError(str(error).replace("<string>:", "line ")) from None
