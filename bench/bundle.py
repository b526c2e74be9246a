"""Gather a run's four models, or the shipped ones, in a folder that `Relighter.load` takes."""

import shutil

from bench.stage import Stage
from relight import relighter
from unilight import model
from unilight.model import GENERATOR_NAME, WEIGHTS_NAME

RELIGHT = {
    "geometry.safetensors": "subject/model.safetensors",
    "transformer.safetensors": "reference/model.safetensors",
}
UNILIGHT = {WEIGHTS_NAME: "tune/model.safetensors", GENERATOR_NAME: "generator/model.safetensors"}
SHIPPED = {
    name: package.SHIPPED_WEIGHTS / name
    for names, package in ((RELIGHT, relighter), (UNILIGHT, model))
    for name in names
}


def main() -> None:
    stage = Stage.from_command_line(__doc__, ("weights", "shipped"))
    trained = {name: stage.data / source for name, source in (RELIGHT | UNILIGHT).items()}
    (folder := stage.data / str(stage.part)).mkdir(parents=True, exist_ok=True)
    for name, source in (SHIPPED if stage.part == "shipped" else trained).items():
        shutil.copyfile(source, folder / name)


if __name__ == "__main__":
    main()
