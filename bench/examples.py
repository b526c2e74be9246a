"""Render the demo's example pictures from test scenes, which no model has trained on."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from bench.catalog import Catalog
from bench.render.blender import Studio
from bench.render.layouts import make_layout
from bench.render.placement import camera_for
from bench.render.spec import Sky
from bench.stage import Stage
from unilight.images import display_codes

SCENES = {"room": 25, "still_life": 58}
SKY = Sky("maps/kloofendal_overcast.exr", 0.0)


def picture(catalog: Catalog, index: int, width: int, samples: int) -> Image.Image:
    rng = np.random.default_rng(index)
    layout = make_layout(rng, catalog, index, 1)
    camera = replace(camera_for(rng, layout.shots[0], 256), width=width, height=width * 3 // 4)
    with tempfile.TemporaryDirectory() as scratch:
        studio = Studio(catalog.folder, Path(scratch), samples, threads=2)
        studio.add(layout.parts)
        linear = studio.shoot(camera, SKY)["Combined"]
    return Image.fromarray(display_codes(linear * 0.26 / linear.mean()))


def main() -> None:
    catalog = Catalog.load(Stage.from_command_line(__doc__).data / "assets", "test")
    for name, index in SCENES.items():
        picture(catalog, index, 768, 6).save(f"demo/examples/{name}.jpg", quality=92)


if __name__ == "__main__":
    main()
