"""The editor's state as the page sends it, and its translation to and from an `Edit`."""

from pydantic import BaseModel, ConfigDict, Field

from relight import Edit, Light, Scene, space
from relight.edit import Sampling

MAX_LIGHTS = 8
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


class Controls(BaseModel):
    ambient: float = 1.0
    lights: list[Handle] = Field(default=[], max_length=MAX_LIGHTS)
    sampling: Sampling = Sampling()

    @classmethod
    def of(cls, edit: Edit, scene: Scene) -> "Controls":
        return cls(ambient=edit.ambient, lights=[Handle.of(light, scene) for light in edit.lights])

    def edit(self, scene: Scene) -> Edit:
        return Edit(ambient=self.ambient, lights=[handle.light(scene) for handle in self.lights])
