"""What to do to a photo's light, as plain values that save as versioned JSON."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    SerializationInfo,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from relight.mask import DATA_URL, Mask
from relight.pictured import Pictured
from unilight.color import RGB, linear_rgb
from unilight.files import atomic
from unilight.words import clean_text

if TYPE_CHECKING:
    from unilight.modalities import Modality

MAX_DISTANCE = 20.0
MAX_INTENSITY = 1000.0
MAX_RADIUS = 2.0
MAX_LIGHTS = 64
MAX_FIXTURES = 16
MAX_STEPS = 100
SWITCHED_ON_COLOR = "3400K"


def _known_color(color: str | RGB) -> str | RGB:
    if not all(0 <= channel <= 1 for channel in linear_rgb(color)):
        raise ValueError("linear RGB values must be from 0 to 1")
    return color


def _read_mask(source: object, info: ValidationInfo) -> Mask:
    """A path in an edit file starts from that file's folder."""
    if info.context and isinstance(source, str) and not source.startswith(DATA_URL):
        source = info.context["folder"] / source
    return Mask.read(source)


def _read_picture(source: object, info: ValidationInfo) -> Pictured:
    return Pictured.read(source, info.context["folder"] if info.context else Path())


def _picture_text(picture: Pictured, info: SerializationInfo) -> str:
    return picture.to_text(info.context["folder"] if info.context else None)


Color = Annotated[str | RGB, AfterValidator(_known_color)]
ReferencePicture = Annotated[
    Pictured, PlainValidator(_read_picture), PlainSerializer(_picture_text, return_type=str)
]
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
    is_picture = field.endswith(("image", "envmap", "irradiance", "reference")) or (
        field.endswith("mask") and not isinstance(fault["input"], os.PathLike | str)
    )
    if fault["type"] == "missing" or not field or is_picture:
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


class Fixture(_Value):
    """A lamp in the photo. `change` is -1 for off, 0 for kept, and 1 for doubled or switched on."""

    mask: Annotated[Mask, PlainValidator(_read_mask), PlainSerializer(Mask.to_url)]
    change: float = Field(default=0.0, ge=-1, le=1)
    color: Color | None = None
    lit: bool | None = None  # whether it is lit in the photo; None judges by its brightness

    def power(self, lit: bool) -> RGB:
        """Its light after the edit, where 1 is what a lit lamp gives now."""
        level = max(lit + self.change, 0)
        red, green, blue = linear_rgb(self.color or ("white" if lit else SWITCHED_ON_COLOR))
        return level * red, level * green, level * blue


class Reference(_Value):
    """A light to put in place of the photo's own, from exactly one source.

    `rotation` is in degrees, and a positive one moves a frontal light to the right.
    """

    text: Annotated[str, AfterValidator(clean_text)] | None = None
    image: ReferencePicture | None = None
    envmap: ReferencePicture | None = None
    irradiance: ReferencePicture | None = None
    strength: float = Field(default=1.0, ge=0, le=1)
    rotation: float = 0.0
    sky: bool = False  # whether to replace the photo's sky too

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if [self.text, self.image, self.envmap, self.irradiance].count(None) != 3:
            raise ValueError("give exactly one of text, image, envmap and irradiance")
        return self

    @property
    def source(self) -> "tuple[Modality, str | Pictured]":
        names: tuple[Modality, ...] = ("text", "image", "envmap", "irradiance")
        return next((name, getattr(self, name)) for name in names if getattr(self, name))


class Edit(_Value):
    """`ambient` and `ambient_color` scale all the photo's light but that of `fixtures`.

    Where a `reference` has replaced that light, they scale the reference's.
    """

    version: Literal[1] = Field(default=1, repr=False)
    ambient: float = Field(default=1.0, ge=0, le=MAX_INTENSITY)
    ambient_color: Color = "white"
    lights: Sequence[Light] = Field(default=(), max_length=MAX_LIGHTS)
    fixtures: Sequence[Fixture] = Field(default=(), max_length=MAX_FIXTURES)
    softness: float = Field(default=0.0, ge=-1, le=1)
    reference: Reference | None = None

    @field_validator("lights", "fixtures")
    @classmethod
    def _frozen(cls, values: Sequence[_Value]) -> tuple[_Value, ...]:
        return tuple(values)

    @property
    def shining(self) -> tuple[Light, ...]:
        return tuple(light for light in self.lights if any(light.power))

    @property
    def ambient_power(self) -> RGB:
        red, green, blue = linear_rgb(self.ambient_color)
        return self.ambient * red, self.ambient * green, self.ambient * blue

    def save(self, path: str | os.PathLike[str]) -> None:
        text = self.model_dump_json(
            indent=2,
            exclude=None if self.reference else {"reference"},
            context={"folder": Path(path).parent.resolve()},
        )
        with atomic(Path(path)) as draft:
            draft.write_text(text + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Edit":
        try:
            fields = json.loads(Path(path).read_bytes())  # json detects the encoding
            return cls.model_validate(fields, context={"folder": Path(path).parent})
        except ValidationError as error:
            raise ValueError(f"{path}: {explain(error)}") from None
        except ValueError as error:
            raise ValueError(f"{path} is not JSON: {error}") from None


class Sampling(_Value):
    """How the transformer is run. The seed matters only from two steps up."""

    steps: int = Field(default=1, ge=1, le=MAX_STEPS)
    guidance: float = Field(default=1.0, ge=0, le=10)
    seed: int = Field(default=0, ge=0, lt=2**63)
