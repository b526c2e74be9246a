"""A light on its way along a path, as a sequence of edits."""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from relight.edit import MAX_DISTANCE, Edit, Light, Position

MAX_FRAMES = 600
MAX_FRAME_SIDE = 4096
KEY = Light(position=(-1.2, 0.7, 1.2), intensity=4, radius=0.25)
LEAST_ORBIT = 0.6


class Sweep(BaseModel):
    """Without a `path`, the light goes once around the lens's axis, so that the film loops."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    path: Annotated[Sequence[Position], Field(min_length=2, max_length=MAX_FRAMES)] | None = None
    light: int = -1  # which of the edit's
    frames: int = Field(default=48, ge=2, le=MAX_FRAMES)
    fps: int = Field(default=24, ge=1, le=60)
    max_side: int = Field(default=1280, ge=16, le=MAX_FRAME_SIDE)

    def _places(self, start: Position) -> np.ndarray:
        if self.path is None:
            x, y, z = start
            radius = min(max(math.hypot(x, y), LEAST_ORBIT), MAX_DISTANCE)
            angles = math.atan2(y, x) - np.linspace(0, 2 * np.pi, self.frames, endpoint=False)
            return np.stack([radius * np.cos(angles), radius * np.sin(angles), z + 0 * angles], 1)
        points = np.array(self.path)
        covered = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
        along = np.linspace(0, covered[-1], self.frames)
        return np.stack([np.interp(along, covered, axis) for axis in points.T], 1)

    def edits(self, edit: Edit) -> list[Edit]:
        """At an even speed. An edit without lights gets a key, and half its ambient light."""
        if not edit.lights:
            ambient = 0.5 if "ambient" not in edit.model_fields_set else edit.ambient
            edit = edit.model_copy(update={"lights": (KEY,), "ambient": ambient})
        lights = list(edit.lights)
        if not -len(lights) <= self.light < len(lights):
            raise ValueError(f"there is no such light to move: the edit has {len(lights)}")
        moved, edits = lights[self.light], []
        for place in self._places(moved.position):
            lights[self.light] = Light.model_validate(dict(moved) | {"position": place.tolist()})
            edits.append(edit.model_copy(update={"lights": tuple(lights)}))
        return edits
