"""One thing in a studio, under a light that steps along each axis in turn."""

import tempfile
from pathlib import Path

import numpy as np

from bench.catalog import Catalog
from bench.render import layouts
from bench.render.placement import camera_for, lamp_for
from bench.render.sets import Set
from bench.render.shard import ambient_view, sky_for
from bench.render.spec import vector
from bench.render.studio import Studio
from bench.views import VIEW_SETS, View

CENTRE, RADIUS = np.array([0.0, 0.6, 1.6]), 0.1
OFFSETS = {  # from the centre. Along z they stop short of the subject
    "x": np.linspace(-1.5, 1.5, 7),
    "y": np.linspace(-0.9, 0.9, 7),
    "z": np.linspace(-0.9, 0.9, 7),
}


def render_trajectories(
    assets: Path, name: str, index: int, long_side: int, params: dict[str, int]
) -> list[View]:
    """A view's layers `x0` to `z6` are the stops, and `facts["stops"]` holds their positions."""
    rng = np.random.default_rng([list(VIEW_SETS).index(name), index])
    catalog = Catalog.load(assets, VIEW_SETS[name])
    layout = layouts.studio(Set(rng, catalog), 1)
    stops = {
        f"{axis}{step}": vector(CENTRE + offset * direction)
        for (axis, offsets), direction in zip(OFFSETS.items(), np.eye(3), strict=True)
        for step, offset in enumerate(offsets)
    }
    with tempfile.TemporaryDirectory() as scratch:
        studio = Studio(assets, Path(scratch), params["samples"])
        studio.add(layout.parts)
        camera = camera_for(rng, layout.shots[0], long_side)
        view, space = ambient_view(studio, camera, sky_for(rng, catalog, layout), None)
        lamps = {key: lamp_for(space, position, RADIUS) for key, position in stops.items()}
        studio.hang(*lamps.values())
        for key, lamp in lamps.items():
            view.layers[key] = studio.shoot(camera, lamp=lamp)["Combined"]
    view.facts.update(kind=layout.kind, stops=stops, radius=RADIUS)
    return [view]
