"""What to do to a photo's light, as plain values that save as versioned JSON."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, field_validator

from unilight.color import RGB, linear_rgb
from unilight.files import atomic

MAX_DISTANCE = 20.0
MAX_INTENSITY = 1000.0
MAX_RADIUS = 2.0
MAX_LIGHTS = 64
MAX_STEPS = 100


def _known_color(color: str | RGB) -> str | RGB:
    if not all(0 <= channel <= 1 for channel in linear_rgb(color)):
        raise ValueError("linear RGB values must be from 0 to 1")
    return color


Color = Annotated[str | RGB, AfterValidator(_known_color)]
Coordinate = Annotated[float, Field(ge=-MAX_DISTANCE, le=MAX_DISTANCE)]


def explain(error: Exception) -> str:
    """An error on one line. For a bad value, that is its field, the value and the rule."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if not isinstance(error, ValidationError):
        return " ".join(str(error).splitlines())
    fault = error.errors()[0]
    field = ".".join(str(part) for part in fault["loc"])
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "missing" or not field:
        return f"{field}: {message}".removeprefix(": ")
    return f"{field} = {fault['input']!r:.60}: {message}"


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Light(_Value):
    """A glowing sphere in canonical space: x right, y up, z toward the camera."""

    position: tuple[Coordinate, Coordinate, Coordinate]
    color: Color = "white"
    intensity: float = Field(default=1.0, ge=0, le=MAX_INTENSITY)
    radius: float = Field(default=0.1, ge=0, le=MAX_RADIUS)

    @property
    def power(self) -> RGB:
        red, green, blue = linear_rgb(self.color)
        return self.intensity * red, self.intensity * green, self.intensity * blue


class Edit(_Value):
    """`ambient` and `ambient_color` scale the light that the photo already has."""

    version: Literal[1] = Field(default=1, repr=False)
    ambient: float = Field(default=1.0, ge=0, le=MAX_INTENSITY)
    ambient_color: Color = "white"
    lights: Sequence[Light] = Field(default=(), max_length=MAX_LIGHTS)

    @field_validator("lights")
    @classmethod
    def _frozen(cls, lights: Sequence[Light]) -> tuple[Light, ...]:
        return tuple(lights)

    @property
    def ambient_power(self) -> RGB:
        red, green, blue = linear_rgb(self.ambient_color)
        return self.ambient * red, self.ambient * green, self.ambient * blue

    def save(self, path: str | os.PathLike[str]) -> None:
        with atomic(Path(path)) as draft:
            draft.write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Edit":
        try:
            return cls.model_validate(
                json.loads(Path(path).read_bytes())
            )  # json detects the encoding
        except ValidationError as error:
            raise ValueError(f"{path}: {explain(error)}") from None
        except ValueError as error:
            raise ValueError(f"{path} is not JSON: {error}") from None


class Sampling(_Value):
    """How the transformer is run. The seed matters only from two steps up."""

    steps: int = Field(default=1, ge=1, le=MAX_STEPS)
    guidance: float = Field(default=1.0, ge=0, le=10)
    seed: int = Field(default=0, ge=0, lt=2**63)
