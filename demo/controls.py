"""The editor's state as the page sends it, and its translation to and from an `Edit`."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from demo.limits import MAX_LAMPS, MAX_LIGHTS, MAX_MASK_CHARACTERS, MAX_STEPS
from demo.shelf import Shelf
from relight import Edit, Fixture, Light, Reference, Scene, space
from relight.edit import FEATHER, Position, Sampling
from relight.mask import DATA_URL, Mask
from unilight.color import RGB

CLEARANCE = 0.3
Colour = Annotated[str, Field(max_length=60)] | RGB


class Place(BaseModel):
    """A point by where it shows: `u` and `v` are fractions of the frame from its top left."""

    model_config = ConfigDict(allow_inf_nan=False)

    u: float = 0.5
    v: float = 0.5
    exact: Position | None = None  # from an edit, until it is dragged; it may show nowhere


def _shown(position: Position, scene: Scene) -> dict[str, Any]:
    x, y, z = position
    z = min(z, 0.85 * scene.camera_z)
    u, v = space.project((x, y, z), scene.extent, scene.camera_z)
    return {"u": u, "v": v, "z": z, "exact": position}


class Handle(Place):
    z: float
    color: Colour
    intensity: float
    radius: float
    on: bool = True
    in_front: bool = False  # rises over whatever it is dragged across
    target: Place = Place()  # on the surface there
    cone: float | None = None
    feather: float = FEATHER
    size: tuple[float, float] | None = None
    sun: bool = False
    negative: bool = False
    only: Literal["subject", "background"] | None = None

    @classmethod
    def of(cls, light: Light, scene: Scene, in_front: bool = False) -> Handle:
        target = _shown(light.aim, scene) if light.cone or light.size else {}
        fields = dict(light) | _shown(light.position, scene)
        return cls.model_validate(fields | {"target": target, "in_front": in_front})

    def light(self, scene: Scene) -> Light:
        z = (
            max(self.z, scene.in_front_of(self.u, self.v, CLEARANCE)[2])
            if self.in_front
            else self.z
        )
        fields = self.model_dump(
            include={"color", "radius", "cone", "size", "sun", "negative", "only"}
        )
        if self.cone or self.size:
            fields["aim"] = self.target.exact or scene.in_front_of(self.target.u, self.target.v, 0)
        return Light(
            position=self.exact or scene.point(self.u, self.v, z),
            intensity=self.intensity * self.on,
            feather=self.feather if self.cone else FEATHER,
            **fields,
        )


# Never a path, which would be one on the server.
MaskUrl = Annotated[str, Field(pattern=f"^{DATA_URL}", max_length=MAX_MASK_CHARACTERS)]


class Lamp(BaseModel):
    """A fixture by its switch and its dimmer."""

    mask: MaskUrl
    lit: bool
    on: bool
    level: float = 1.0
    color: Colour | None = None
    spots: list[int] = []  # which of the scene's suggestions it covers

    @classmethod
    def of(cls, fixture: Fixture, scene: Scene) -> Lamp:
        seen, cover = scene.looks_lit(fixture), fixture.mask.coverage(64, 64)
        lit = seen if fixture.lit is None else fixture.lit
        level = max(lit + fixture.change, 0)
        return cls(
            mask=fixture.mask.to_url(),
            lit=lit,
            on=level > 0,
            level=level or 1,
            color=fixture.color,
            spots=[
                n for n, (u, v) in enumerate(scene.lit_spots()) if cover[int(64 * v), int(64 * u)]
            ],
        )

    def fixture(self) -> Fixture:
        change = self.level * self.on - self.lit
        return Fixture(mask=Mask.read(self.mask), change=change, color=self.color, lit=self.lit)


class Borrowed(BaseModel):
    """A reference by its token on the shelf."""

    token: str
    strength: float = 1.0
    rotation: float = 0.0
    sky: bool = False

    def reference(self, shelf: Shelf) -> Reference:
        settings = self.model_dump(exclude={"token"})
        return Reference.model_validate(dict(shelf[self.token]) | settings)


class HostedSampling(Sampling):
    steps: int = Field(default=1, ge=1, le=MAX_STEPS)


class Controls(BaseModel):
    ambient: float = 1.0
    ambient_color: Colour = "white"
    softness: float = 0.0
    exposure: float = 0.0
    lamps: list[Lamp] = Field(default=[], max_length=MAX_LAMPS)
    lights: list[Handle] = Field(default=[], max_length=MAX_LIGHTS)
    reference: Borrowed | None = None
    sampling: HostedSampling = HostedSampling()

    @classmethod
    def of(cls, edit: Edit, scene: Scene) -> Controls:
        """All of it but the reference, which has to be put on the shelf."""
        for name, count, most in (
            ("lights", len(edit.lights), MAX_LIGHTS),
            ("lamps", len(edit.fixtures), MAX_LAMPS),
        ):
            if count > most:
                raise ValueError(f"The edit has {count} {name}, and the demo takes {most}.")
        return cls.model_validate(
            edit.model_dump(
                include={"ambient", "ambient_color", "softness", "exposure", "sampling"}
            )
            | {"lights": [Handle.of(light, scene) for light in edit.lights]}
            | {"lamps": [Lamp.of(fixture, scene) for fixture in edit.fixtures]}
        )

    def edit(self, scene: Scene, shelf: Shelf) -> Edit:
        return Edit(
            ambient=self.ambient,
            ambient_color=self.ambient_color,
            softness=self.softness,
            exposure=self.exposure,
            lights=[handle.light(scene) for handle in self.lights],
            fixtures=[lamp.fixture() for lamp in self.lamps],
            reference=self.reference.reference(shelf) if self.reference else None,
            sampling=Sampling(**dict(self.sampling)),
        )
