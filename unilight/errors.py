"""Errors as users read them."""

import os

from pydantic import ValidationError


def explain(error: Exception) -> str:
    """An error on one line. For a bad value, that is its field, the value and the rule."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if not isinstance(error, ValidationError):
        return " ".join(str(error).splitlines())
    fault = error.errors()[0]
    field = ".".join(str(part) for part in fault["loc"])
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        return f"{field:.80}: there is no such key"
    is_picture = field.endswith(("image", "envmap", "irradiance", "reference")) or (
        field.endswith("mask") and not isinstance(fault["input"], os.PathLike | str)
    )
    if fault["type"] == "missing" or not field or is_picture or isinstance(fault["input"], dict):
        return f"{field}: {message}".removeprefix(": ")
    return f"{field} = {fault['input']!r:.60}: {message}"
