"""The weights that a training stage goes on from."""

import subprocess
from pathlib import Path
from typing import Any

from safetensors.torch import load, load_file

PACKAGES = {"encoder": "unilight/shipped", "generator": "unilight/shipped"}


def started(model: Any, name: str, start: Path | str | None) -> Any:
    """`model` with the weights of a file, or with those that a git revision shipped as `name`.

    Parts and outputs that those weights lack stay as they were built.
    """
    if not start:
        return model
    command = ["git", "show", f"{start}:{PACKAGES.get(name, 'relight/weights')}/{name}.safetensors"]
    given = load_file(start) if isinstance(start, Path) else load(subprocess.check_output(command))
    for key, own in model.state_dict().items():
        if key in given:
            own[: len(given[key])] = given[key]
    return model
