"""Make the demo's gallery from test renders, and index it with the shipped weights."""

import shutil
from pathlib import Path
from random import Random

import numpy as np
import OpenEXR

from bench.embedding.facts import measured
from bench.embedding.irradiance import Estimator
from bench.embedding.pairs import scene_pair
from bench.embedding.wording import Writer
from bench.evaluate.scoring import planes
from bench.metrics import level
from bench.stage import Stage
from bench.views import View, view_files
from unilight import Index, UniLight, tone
from unilight.drawing import pil_of
from unilight.modalities import sized
from unilight.sphere import shrunk

FOLDER = Path("demo/examples/lights")
MAP_HEIGHT = 128


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    views, rng, model = stage.data / "views", Random(0), UniLight.load()
    revision = stage.params["unilight"]["items"].get("shading_revision")
    estimator = Estimator(revision, model.encoder.device)
    shutil.rmtree(FOLDER, ignore_errors=True)
    for modality in ("envmap", "image", "irradiance", "text"):
        (FOLDER / modality).mkdir(parents=True)
    for number, file in enumerate(view_files(views / "panoramas_test")):
        envmap = shrunk(planes(View.read(file).layers["radiance"]), MAP_HEIGHT)[0].permute(1, 2, 0)
        pixels = np.ascontiguousarray(envmap.clamp(max=6e4), np.float16)
        OpenEXR.File({"compression": OpenEXR.DWAB_COMPRESSION}, {"RGB": pixels}).write(
            str(FOLDER / f"envmap/{number:02}.exr")
        )
    files = [file for name in ("test", "soft_test") for file in view_files(views / name)]
    pairs = (scene_pair(View.read(file), "ambient", stage.data / "assets", rng) for file in files)
    for number, pair in enumerate(filter(None, pairs)):
        image = pair.image * 0.7 * level(pair.image)
        shading = sized(estimator(image)[0], (image.shape[2] // 2, image.shape[3] // 2))
        pil_of(tone.encode(image)).save(FOLDER / f"image/{number:02}.jpg", quality=88)
        pil_of(tone.encode(tone.auto_exposed(shading))).save(
            FOLDER / f"irradiance/{number:02}.irradiance.jpg"
        )
        text = Writer(measured(pair.envmap, pair.indoors, pair.night), rng).full()
        (FOLDER / f"text/{number:02}.light.txt").write_text(f"{text}\n")
    Index.build(FOLDER, model, file=FOLDER / "index.sqlite", progress=True)


if __name__ == "__main__":
    main()
