"""What to do to a photo's light, as plain values that save as versioned JSON."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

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

from relight import pictured
from relight.mask import DATA_URL, Mask
from relight.pictured import Pictured
from relight.typed import MAX_BYTES, parsed
from unilight.color import RGB, linear_rgb
from unilight.errors import explain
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
MAX_STOPS = 10.0
FEATHER = 0.4
STUDIO = ("aim", "cone", "feather", "size", "sun", "negative", "only")
SWITCHED_ON_COLOR = "3400K"


def _known_color(color: str | RGB) -> str | RGB:
    if not all(0 <= channel <= 1 for channel in linear_rgb(color)):
        raise ValueError("linear RGB values must be from 0 to 1")
    return color


def _located(source: object, embedded: str, info: ValidationInfo) -> object:
    """A path in an edit file starts from that file's folder. A stranger's edit may name no file."""
    if not info.context or not isinstance(source, str) or source.startswith(embedded):
        return source
    if info.context["folder"] is None:
        raise ValueError("it names a file, and here only embedded pictures can be used")
    return info.context["folder"] / Path(source).expanduser()


def _read_mask(source: object, info: ValidationInfo) -> Mask:
    try:
        return Mask.read(_located(source, DATA_URL, info))
    except OSError as error:
        if not info.context:
            raise
        raise ValueError(explain(error)) from None


def _read_picture(source: object, info: ValidationInfo) -> Pictured:
    return Pictured.read(_located(source, pictured.DATA_URL, info))


def _picture_text(picture: Pictured, info: SerializationInfo) -> str:
    return picture.to_text(info.context["folder"] if info.context else None)


Color = Annotated[str | RGB, AfterValidator(_known_color)]
ReferencePicture = Annotated[
    Pictured, PlainValidator(_read_picture), PlainSerializer(_picture_text, return_type=str)
]
Coordinate = Annotated[float, Field(ge=-MAX_DISTANCE, le=MAX_DISTANCE)]
Position = tuple[Coordinate, Coordinate, Coordinate]
Side = Annotated[float, Field(ge=0.01, le=4 * MAX_RADIUS)]


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def _unused(value: _Value, *names: str) -> dict[str, Any]:
    fields = type(value).model_fields
    return {name: True for name in names if getattr(value, name) == fields[name].default}


class Light(_Value):
    """A glowing sphere in canonical space: x right, y up, z toward the camera.

    A `cone` makes it a spot and a `size` a softbox, which both point at `aim`.
    """

    position: Position
    color: Color = "white"
    intensity: float = Field(default=1.0, ge=0, le=MAX_INTENSITY)
    radius: float = Field(default=0.1, ge=0, le=MAX_RADIUS)
    aim: Position = (0.0, 0.0, 0.0)
    cone: float | None = Field(default=None, ge=1, le=180)  # its full width, in degrees
    feather: float = Field(default=FEATHER, ge=0, le=1)
    size: tuple[Side, Side] | None = None  # width and height
    sun: bool = False  # infinitely far, in the direction of `position`
    negative: bool = False  # a black sphere, which takes ambient light away
    only: Literal["subject", "background"] | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        is_aimed = bool(self.cone or self.size)
        faults = {
            "it can be one of a sun, negative, and a spot or softbox": (
                self.sun + self.negative + is_aimed > 1
            ),
            "aim needs a cone or a size": any(self.aim) and not is_aimed,
            "feather needs a cone": self.feather != FEATHER and not self.cone,
            "it is aimed at itself": is_aimed and self.aim == self.position,
            "a sun at 0,0,0 has no direction": self.sun and not any(self.position),
        }
        if found := [fault for fault, holds in faults.items() if holds]:
            raise ValueError(found[0])
        return self

    @property
    def is_plain(self) -> bool:
        return not (self.cone or self.size or self.sun or self.negative or self.only)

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
    def source(self) -> tuple[Modality, str | Pictured]:
        names: tuple[Modality, ...] = ("text", "image", "envmap", "irradiance")
        return next((name, getattr(self, name)) for name in names if getattr(self, name))


class Sampling(_Value):
    """How the transformer is run. The seed matters only from two steps up."""

    steps: int = Field(default=1, ge=1, le=MAX_STEPS)
    guidance: float = Field(default=1.0, ge=0, le=10)
    seed: int = Field(default=0, ge=0, lt=2**63)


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
    exposure: float = Field(default=0.0, ge=-MAX_STOPS, le=MAX_STOPS)  # in stops, over everything
    sampling: Sampling = Sampling()

    @field_validator("lights", "fixtures")
    @classmethod
    def _frozen(cls, values: Sequence[_Value]) -> tuple[_Value, ...]:
        return tuple(values)

    @property
    def shining(self) -> tuple[Light, ...]:
        return tuple(light for light in self.lights if any(light.power) and not light.negative)

    def sampled(self, **settings: float | None) -> Edit:
        """With those of its sampling settings replaced that are not None."""
        given = {name: value for name, value in settings.items() if value is not None}
        if not given:
            return self
        return self.model_copy(
            update={"sampling": Sampling.model_validate(dict(self.sampling) | given)}
        )

    @property
    def ambient_power(self) -> RGB:
        red, green, blue = linear_rgb(self.ambient_color)
        return self.ambient * red, self.ambient * green, self.ambient * blue

    def save(self, path: str | os.PathLike[str]) -> None:
        """Studio settings at their defaults are left out."""
        unused: dict[str, Any] = _unused(self, "reference", "exposure", "sampling")
        unused["lights"] = {n: _unused(light, *STUDIO) for n, light in enumerate(self.lights)}
        context = {"folder": Path(path).parent.resolve()}
        text = self.model_dump_json(indent=2, exclude=unused, context=context)
        with atomic(Path(path)) as draft:
            draft.write_text(text + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, trusted: bool = True) -> Edit:
        """An edit that is not `trusted` may name no file, so it cannot read this computer's."""
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        try:
            context = {"folder": Path(path).parent if trusted else None}
            return cls.model_validate(parsed(data), context=context)
        except ValidationError as error:
            raise ValueError(f"{path}: {explain(error)}") from None
        except ValueError as error:
            raise ValueError(f"{path} is not JSON: {error}") from None
