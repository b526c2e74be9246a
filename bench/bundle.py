"""Gather a run's four models in one folder, which `Relighter.load` and `UniLight.load` take."""

import shutil

from bench.stage import Stage
from unilight.model import GENERATOR_NAME, WEIGHTS_NAME

RELIGHT = {
    "geometry.safetensors": "subject/model.safetensors",
    "transformer.safetensors": "reference/model.safetensors",
}
UNILIGHT = {WEIGHTS_NAME: "tune/model.safetensors", GENERATOR_NAME: "generator/model.safetensors"}


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    (stage.data / "weights").mkdir(exist_ok=True)
    for name, source in (RELIGHT | UNILIGHT).items():
        shutil.copyfile(stage.data / source, stage.data / "weights" / name)


if __name__ == "__main__":
    main()
