"""An opened photo. The costly work is done once, and edits are cheap after it."""

import os
from functools import lru_cache
from pathlib import Path

import torch
from PIL import Image

from relight import space
from relight.animation import Sweep
from relight.compositing import Compositor
from relight.edit import MAX_DISTANCE, Edit, Fixture, Light, Position
from relight.film import write_film
from relight.geometry import Geometry
from relight.lamps import lit_spots
from relight.picture import Picture
from relight.pipeline import RelightPipeline
from relight.references import References
from relight.separation import save_layers
from relight.upsampling import Canvas
from unilight.photo import Photo

CLICK_GAP = 0.9


class Scene:
    """Made by `Relighter.open`. It never changes, so threads may share it."""

    def __init__(
        self,
        photo: Photo,
        geometry: Geometry,
        offsets: torch.Tensor,
        pipeline: RelightPipeline,
        references: References,
    ) -> None:
        self.geometry = geometry
        self.height, self.width = photo.pixels.shape[:2]
        self.photo_bytes = photo.pixels.nbytes + (0 if photo.alpha is None else photo.alpha.nbytes)
        self.extent = space.frame_extent(self.height, self.width)
        self.camera_z = float(geometry.camera_z)
        self._compositor = Compositor(pipeline, references, geometry, (self.height, self.width))
        # The cache does not refer back to the scene, so dropping that frees its pixels at once.
        self._canvas = lru_cache(2)(lambda side: Canvas(photo.within(side), offsets))

    def render(
        self,
        edit: Edit,
        *,
        steps: int | None = None,
        guidance: float | None = None,
        seed: int | None = None,
        joint: bool = False,
        max_side: int | None = None,
    ) -> Picture:
        """The photo under `edit`, at full size or shrunk to `max_side` for a preview.

        Each light or fixture is one cached pass, and its colour and strength are arithmetic on it.
        `joint=True` sends the whole edit through the transformer in one pass instead. `steps`,
        `guidance` and `seed` override those of `edit.sampling`.
        """
        made = self._compositor.composite(
            edit.sampled(steps=steps, guidance=guidance, seed=seed), joint
        )
        return self._canvas_within(max_side).lit(made)

    def save_layers(self, edit: Edit, path: str | os.PathLike[str]) -> None:
        """As EXR, with a layer for each light and for depth, normals, albedo and irradiance."""
        whole, parts = self._compositor.composite(edit), self._compositor.parts(edit)
        save_layers(Path(path), self._canvas_within(None), self.geometry.cpu(), whole, parts)

    def save_sweep(
        self,
        edit: Edit,
        path: str | os.PathLike[str],
        sweep: Sweep | None = None,
        progress: bool = False,
    ) -> None:
        """An MP4 or GIF in which one of the edit's lights moves."""
        way = sweep or Sweep()
        edits = way.edits(edit)

        def frame_at(index: int) -> Image.Image:
            return self.render(edits[index], max_side=way.max_side).to_pil()

        write_film(Path(path), frame_at, len(edits), way.fps, progress)

    def _canvas_within(self, max_side: int | None) -> Canvas:
        if max_side is not None and max_side < 1:
            raise ValueError(f"max_side = {max_side}: it must be at least 1")
        long_side = max(self.height, self.width)
        return self._canvas(min(max_side or long_side, long_side))

    def editable(self, edit: Edit) -> Edit:
        """`edit` with its reference turned into up to three lights and an ambient colour."""
        return self._compositor.editable(edit)

    def looks_lit(self, fixture: Fixture) -> bool:
        """Whether the lamp is lit in the photo, going by its brightness."""
        return self._compositor.looks_lit(fixture.mask)

    def lit_spots(self) -> list[tuple[float, float]]:
        """Where there seem to be lit lamps, as (u, v), the largest first."""
        return lit_spots(self.geometry.photo)

    def in_front_of(self, u: float, v: float, gap: float) -> Position:
        """The point that shows at (u, v) and is `gap` nearer than the surfaces around there.

        `u` and `v` are fractions of the frame from its top left.
        """
        z = self.geometry.points[0, 2]
        row, column = (
            round(min(max(at, 0), 1) * (side - 1)) for at, side in zip((v, u), z.shape, strict=True)
        )
        surface = float(z[max(row - 4, 0) : row + 5, max(column - 4, 0) : column + 5].max())
        return self.point(u, v, surface + min(gap, 0.7 * (self.camera_z - surface)))

    def point(self, u: float, v: float, z: float) -> Position:
        """The point at `z` that shows at (u, v), held within the range that lights may have."""
        x, y, z = (
            min(max(axis, -MAX_DISTANCE), MAX_DISTANCE)
            for axis in space.unproject(u, v, z, self.extent, self.camera_z)
        )
        return x, y, z

    def light_at(self, u: float, v: float) -> Light:
        """The light that a click at (u, v) asks for.

        It is in front of both the surface there and the subject, and as bright as a well-exposed
        photo needs at that distance.
        """
        z = max(self.in_front_of(u, v, CLICK_GAP)[2], min(0.7 * CLICK_GAP, self.camera_z / 2))
        position, points = self.point(u, v, z), self.geometry.points[0].flatten(1).cpu()
        squared = (points - torch.tensor(position)[:, None]).square().sum(0).quantile(0.03)
        return Light(
            position=position, intensity=min(round(1.2 * float(squared), 2), 50), radius=0.15
        )
