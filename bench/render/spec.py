"""A scene as plain data. The world is in metres with z up, and subjects face -y."""

from dataclasses import dataclass

import numpy as np

FIRST_FIXTURE_INDEX = 2  # of objects: 0 and 1 mark the subject
Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Material:
    color: Vector = (1.0, 1.0, 1.0)  # multiplies the texture and the mesh's vertex colours
    roughness: float = 0.6
    metallic: float = 0.0
    specular: float = 0.5
    texture: str | None = None
    bump: str | None = None
    bump_m: float = 0.0
    tile_m: float = 1.0
    # These are for the parts of lamps.
    glow: float = 0.0  # radiance while its fixture is on
    picture: str | None = None  # multiplies the glow
    translucency: float = 0.0  # the share of light that comes through, scattered
    leak: float = 0.0  # the share that passes an opaque surface
    clearness: float = 0.0


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: np.ndarray
    triangles: np.ndarray
    colors: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Part:
    """A mesh, or a furniture file fitted to a unit cube that stands on the origin."""

    source: Mesh | str
    world_from_part: np.ndarray
    material: Material | None = None  # None keeps a furniture file's own
    subject: bool = False
    shell: bool = False  # walls and ceilings let added lights in from outside the frame


@dataclass(frozen=True, eq=False)
class Camera:
    world_from_camera: np.ndarray
    fov_degrees: float  # 360 takes an equirectangular panorama
    width: int
    height: int


@dataclass(frozen=True)
class Sky:
    map: str
    yaw_radians: float


@dataclass(frozen=True)
class Lamp:
    position: Vector
    watts: float
    radius_m: float
    color: Vector = (1.0, 1.0, 1.0)
    facing: Vector | None = None  # makes it a flat panel of `size_m`, not a sphere
    size_m: tuple[float, float] = (0.0, 0.0)
    cone: tuple[float, float] | None = None  # or a spot, by its width in radians and its blend
    sun_radians: float | None = None  # or a sun that wide, whose watts are per square metre
    on_subject: bool | None = None  # lights only the parts whose `subject` is this

    @property
    def kind(self) -> str:
        """Blender's name for it."""
        if not self.facing:
            return "POINT"
        return "SPOT" if self.cone else "AREA" if self.sun_radians is None else "SUN"


@dataclass(frozen=True, eq=False)
class Fixture:
    """A visible lamp: the parts that its mask covers, and the light that they stand for."""

    parts: tuple[Part, ...]
    bulbs: tuple[Lamp, ...]
    kind: str = ""


@dataclass(frozen=True)
class Wall:
    """The half-space `sign * position[axis] < sign * offset` that added lights stay in."""

    axis: int
    sign: int
    offset: float


@dataclass(frozen=True)
class Shot:
    """A camera before the frame's shape is chosen: where it is and what it looks at."""

    eye: Vector
    target: Vector
    fov_degrees: float
    framing: str


@dataclass(frozen=True, eq=False)
class Layout:
    kind: str
    parts: tuple[Part, ...]
    shots: tuple[Shot, ...]
    walls: tuple[Wall, ...] = ()
    open_air: bool = False
    skin_tone: int | None = None  # 0 is the lightest of six
    fixtures: tuple[Fixture, ...] = ()


def vector(values: object) -> Vector:
    x, y, z = np.asarray(values, dtype=float).tolist()
    return x, y, z


def placed(
    position: object = (0, 0, 0), yaw: float = 0.0, scale: object = 1.0, tilt: float = 0.0
) -> np.ndarray:
    """Scale, tip about x, turn about z, then move."""
    turn = np.array([[np.cos(yaw), -np.sin(yaw), 0], [np.sin(yaw), np.cos(yaw), 0], [0, 0, 1]])
    tip = np.array([[1, 0, 0], [0, np.cos(tilt), -np.sin(tilt)], [0, np.sin(tilt), np.cos(tilt)]])
    matrix = np.eye(4)
    matrix[:3, :3] = turn @ tip * np.asarray(scale)
    matrix[:3, 3] = np.asarray(position)
    return matrix
