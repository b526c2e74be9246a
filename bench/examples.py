"""Render the demo's example pictures: views that no model has trained on, at a larger size."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from bench.render.shard import draw_scene
from bench.render.spec import FIRST_FIXTURE_INDEX, Camera, Sky
from bench.render.studio import Studio
from bench.stage import Stage
from bench.views import View
from unilight.color import linear_rgb
from unilight.gamut import display_codes

VIEWS = {"room": ("lamps_validation", 7, 1), "still_life": ("test", 14, 0)}  # set, scene and view
SKY = Sky("maps/kloofendal_overcast.exr", 0.0)
SIZE, SAMPLES = (768, 576), 6
FOLDER = Path("demo/examples")


def render_example(stage: Stage, name: str, scratch: Path) -> None:
    """A room is at dusk with its largest lamp lit, and each lamp in view gets a mask."""
    (group, index, number), assets = VIEWS[name], stage.data / "assets"
    layout = draw_scene(assets, group, index, stage.params["render"][group]["views"])[2]
    facts = View.read(stage.data / f"views/{group}/scene_{index:05}/{number}.exr").facts
    camera = Camera(np.array(facts["world_from_camera"]), facts["fov_degrees"], *SIZE)
    studio = Studio(assets, scratch, SAMPLES, threads=2)
    studio.add(layout.parts)
    studio.install(layout.fixtures)
    passes = studio.shoot(camera, SKY)
    linear = passes["Combined"] * 0.22 / passes["Combined"].mean()
    if layout.fixtures:
        numbered = passes["Object Index"][..., 0] - FIRST_FIXTURE_INDEX
        masks = {lamp: numbered == n for n, lamp in enumerate(layout.fixtures) if n in numbered}
        lamps = sorted(masks, key=lambda lamp: -masks[lamp].sum())
        for place, lamp in enumerate(lamps):
            Image.fromarray(masks[lamp]).save(FOLDER / f"{name}_lamp{place}.png")
        lit = studio.shoot(camera, lamp=lamps[0])["Combined"] * linear_rgb("3800K")
        linear = 0.3 * linear + lit * 0.4 / np.quantile(lit, 0.96)
    Image.fromarray(display_codes(linear.astype(np.float32))).save(
        FOLDER / f"{name}.jpg", quality=92
    )


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    for name in VIEWS:
        with tempfile.TemporaryDirectory() as scratch:
            render_example(stage, name, Path(scratch))


if __name__ == "__main__":
    main()
