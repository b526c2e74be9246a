"""One key light at several sizes over constant ambient light, for shadow softness (Eq. 6)."""

from pathlib import Path

import numpy as np
import OpenEXR

from bench.render.chance import Rng
from bench.render.placement import LightPlacer, lamp_for
from bench.render.spec import Camera, Sky
from bench.render.studio import Studio
from bench.views import View, stored_intensity

SPREAD_DEGREES = ((0.0, 1.2), (6.0, 13.0), (18.0, 27.0))  # ranges of the light's angular radius


def add_spreads(
    studio: Studio, lit: list[tuple[Camera, View, LightPlacer]], rng: Rng, scratch: Path
) -> None:
    """The smallest size is also the view's first added light."""
    white = scratch / "white.exr"
    OpenEXR.File({}, {"RGB": np.ones((4, 8, 3), np.float32)}).write(str(white))
    pictures = []
    for camera, view, placer in lit:
        view.layers["even"] = studio.shoot(camera, Sky(str(white), 0))["Combined"]
        position = placer.draw_key(rng)
        degrees = [rng.uniform(*bounds) for bounds in SPREAD_DEGREES]
        radii = (np.linalg.norm(position) * np.sin(np.radians(degrees))).tolist()
        view.facts["lights"].append({"position": position, "radius": radii[0]})
        view.facts["spread_degrees"] = degrees
        for name, radius in zip(("light0", "wide", "wider"), radii, strict=True):
            lamp = lamp_for(placer.space, position, radius, stored_intensity(position))
            pictures.append((camera, view, name, lamp))
    studio.hang(*(lamp for *_, lamp in pictures))
    for camera, view, name, lamp in pictures:
        view.layers[name] = studio.shoot(camera, lamp=lamp)["Combined"]
