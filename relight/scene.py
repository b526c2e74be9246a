"""An opened photo. The costly work is done once, and edits are cheap after it."""

from collections.abc import Sequence
from functools import lru_cache, partial, reduce

import torch
import torch.nn.functional as F

from relight import space
from relight.conditions import LIGHT_BLOCKS, Lighting, conditions_for
from relight.edit import MAX_DISTANCE, MAX_LIGHTS, Edit, Light, Sampling
from relight.geometry import Geometry
from relight.hints import Layer
from relight.picture import Picture
from relight.pipeline import RelightPipeline
from relight.upsampling import Canvas
from unilight.color import RGB
from unilight.devices import fast_precision
from unilight.images import Photo

Position = tuple[float, float, float]


def _predict(
    pipeline: RelightPipeline,
    geometry: Geometry,
    ambient: RGB,
    lights: Sequence[Light],
    sampling: Sampling,
) -> Layer:
    """One pass of the transformer. The layer comes back on the CPU, where photos are kept."""
    values = (
        ambient,
        [light.position for light in lights],
        [light.power for light in lights],
        [light.radius for light in lights],
    )
    lighting = Lighting(*(torch.tensor([value], device=geometry.photo.device) for value in values))
    conditions = conditions_for(geometry, lighting)
    with fast_precision(geometry.photo.device):
        layer = pipeline(conditions, sampling.steps, sampling.guidance, sampling.seed)
    return Layer(layer.gain.cpu(), layer.glow.cpu())


class Scene:
    """Made by `Relighter.open`. It never changes, so threads may share it."""

    def __init__(
        self, photo: Photo, geometry: Geometry, offsets: torch.Tensor, pipeline: RelightPipeline
    ) -> None:
        self.geometry = geometry
        self.height, self.width = photo.pixels.shape[:2]
        self.extent = space.frame_extent(self.height, self.width)
        self.camera_z = float(geometry.camera_z)
        # Neither cache refers back to the scene, so dropping the scene frees its pixels at once.
        self._predict = lru_cache(MAX_LIGHTS)(partial(_predict, pipeline, geometry))
        self._canvas = lru_cache(2)(lambda side: Canvas(photo.within(side), offsets))

    def render(
        self,
        edit: Edit,
        *,
        steps: int = 1,
        guidance: float = 1.0,
        seed: int = 0,
        joint: bool = False,
        max_side: int | None = None,
    ) -> Picture:
        """The photo under `edit`, at full size or shrunk to `max_side` for a preview.

        Each light is one cached pass at unit white, and colour and intensity are arithmetic on it.
        `joint=True` sends the whole edit through the transformer in one pass instead.
        """
        sampling = Sampling(steps=steps, guidance=guidance, seed=seed)
        if max_side is not None and max_side < 1:
            raise ValueError(f"max_side = {max_side}: it must be at least 1")
        lights = tuple(light for light in edit.lights if any(light.power))
        ambient, layer = torch.tensor(edit.ambient_power), None
        if joint and len(lights) > LIGHT_BLOCKS:
            raise ValueError(f"joint=True takes up to {LIGHT_BLOCKS} lights, not {len(lights)}")
        if joint and lights:
            ambient, layer = torch.zeros(3), self._predict(edit.ambient_power, lights, sampling)
        elif lights:
            layer = reduce(Layer.plus, (self._layer(light, sampling) for light in lights))
        long_side = max(self.height, self.width)
        canvas = self._canvas(min(max_side or long_side, long_side))
        return Picture(canvas.lit(ambient, layer), canvas.photo)

    def _layer(self, light: Light, sampling: Sampling) -> Layer:
        white = Light(position=light.position, radius=light.radius)
        return self._predict((0.0, 0.0, 0.0), (white,), sampling).times(
            torch.tensor(light.power)[:, None, None]
        )

    def surface_z(self, u: float, v: float) -> float:
        """The z of the nearest surface around (u, v): fractions of the frame from top left."""
        nearest = F.max_pool2d(self.geometry.points[:, 2:], 9, 1, 4)[0, 0]
        row, column = (
            round(min(max(at, 0), 1) * (side - 1))
            for at, side in zip((v, u), nearest.shape, strict=True)
        )
        return float(nearest[row, column])

    def in_front_of(self, u: float, v: float, gap: float = 0.7) -> Position:
        """A place for a light that shows at (u, v), `gap` units in front of the surface there.

        Over sky and far scenery it stays within reach of the subject.
        """
        surface = max(self.surface_z(u, v), -min(self.camera_z, MAX_DISTANCE / 2))
        z = min(surface + gap, surface + 0.7 * (self.camera_z - surface), MAX_DISTANCE)
        return space.unproject(u, v, z, self.extent, self.camera_z)
