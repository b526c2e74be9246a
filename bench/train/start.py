"""The weights that a training stage goes on from."""

import subprocess
from pathlib import Path
from typing import Any

from safetensors.torch import load, load_file


def started(model: Any, name: str, start: Path | str | None) -> Any:
    """`model` with the weights of a file, or with those that a git revision shipped as `name`.

    Parts that those weights lack stay as they were built, which is to do nothing at first.
    """
    if isinstance(start, Path):
        model.load_state_dict(load_file(start), strict=False)
    elif start:
        command = ["git", "show", f"{start}:relight/weights/{name}.safetensors"]
        model.load_state_dict(load(subprocess.check_output(command)), strict=False)
    return model
