"""The transformer's weights that a training stage goes on from."""

import subprocess
from pathlib import Path
from typing import Any

from safetensors.torch import load, load_file


def started(model: Any, start: Path | str | None) -> Any:
    """`model` with the weights of a file, or with the transformer's that a git revision shipped.

    Parts and outputs that those weights lack, or have for other inputs, stay as they were built.
    """
    if not start:
        return model
    command = ["git", "show", f"{start}:relight/weights/transformer.safetensors"]
    given = load_file(start) if isinstance(start, Path) else load(subprocess.check_output(command))
    for name, own in model.state_dict().items():
        if name in given and given[name].shape[1:] == own.shape[1:]:
            own[: len(given[name])] = given[name]
    return model
