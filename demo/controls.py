"""The editor's state as the page sends it, and its translation to and from an `Edit`."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from demo.shelf import Shelf
from relight import Edit, Fixture, Light, Reference, Scene, space
from relight.edit import Sampling
from relight.mask import DATA_URL, Mask

MAX_LIGHTS = 8
MAX_LAMPS = 8
MAX_MASK_CHARACTERS = 6_000_000
CLEARANCE = 0.3


class Handle(BaseModel):
    """A light by where it shows: `u` and `v` are fractions of the frame from its top left."""

    model_config = ConfigDict(allow_inf_nan=False)

    u: float
    v: float
    z: float
    color: str
    intensity: float
    radius: float
    on: bool = True
    in_front: bool = False  # rises over whatever it is dragged across

    @classmethod
    def of(cls, light: Light, scene: Scene, in_front: bool = False) -> "Handle":
        x, y, z = light.position
        z = min(z, 0.85 * scene.camera_z)  # a wide lens is nearer than some presets' lights
        u, v = space.project((x, y, z), scene.extent, scene.camera_z)
        return cls(
            u=u,
            v=v,
            z=z,
            color=str(light.color),
            intensity=light.intensity,
            radius=light.radius,
            in_front=in_front,
        )

    def light(self, scene: Scene) -> Light:
        z = (
            max(self.z, scene.in_front_of(self.u, self.v, CLEARANCE)[2])
            if self.in_front
            else self.z
        )
        return Light(
            position=scene.point(self.u, self.v, z),
            color=self.color,
            intensity=self.intensity * self.on,
            radius=self.radius,
        )


# Never a path, which would be one on the server.
MaskUrl = Annotated[str, Field(pattern=f"^{DATA_URL}", max_length=MAX_MASK_CHARACTERS)]


class Lamp(BaseModel):
    """A fixture by its switch and its dimmer."""

    mask: MaskUrl
    lit: bool
    on: bool
    level: float = 1.0
    color: str | None = None
    spots: list[int] = []  # which of the scene's suggestions it covers

    @classmethod
    def of(cls, fixture: Fixture, scene: Scene) -> "Lamp":
        """As the photo shows it."""
        lit, cover = scene.looks_lit(fixture), fixture.mask.coverage(64, 64)
        spots = [n for n, (u, v) in enumerate(scene.lit_spots()) if cover[int(64 * v), int(64 * u)]]
        return cls(mask=fixture.mask.to_url(), lit=lit, on=lit, spots=spots)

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


class Controls(BaseModel):
    ambient: float = 1.0
    ambient_color: str = "white"
    softness: float = 0.0
    lamps: list[Lamp] = Field(default=[], max_length=MAX_LAMPS)
    lights: list[Handle] = Field(default=[], max_length=MAX_LIGHTS)
    reference: Borrowed | None = None
    sampling: Sampling = Sampling()

    @classmethod
    def of(cls, edit: Edit, scene: Scene) -> "Controls":
        lights = [Handle.of(light, scene) for light in edit.lights]
        return cls(ambient=edit.ambient, ambient_color=str(edit.ambient_color), lights=lights)

    def edit(self, scene: Scene, shelf: Shelf) -> Edit:
        return Edit(
            ambient=self.ambient,
            ambient_color=self.ambient_color,
            softness=self.softness,
            lights=[handle.light(scene) for handle in self.lights],
            fixtures=[lamp.fixture() for lamp in self.lamps],
            reference=self.reference.reference(shelf) if self.reference else None,
        )
