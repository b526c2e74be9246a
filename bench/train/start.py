"""The transformer's weights that a training stage goes on from."""

import subprocess
from pathlib import Path
from typing import Any

from safetensors.torch import load, load_file


def started(model: Any, start: Path | str | None) -> Any:
    """`model` with the weights of a file, or with the transformer's that a git revision shipped.

    Parts that those weights lack, or have in another shape, stay as they were built.
    """
    if not start:
        return model
    command = ["git", "show", f"{start}:relight/weights/transformer.safetensors"]
    given = load_file(start) if isinstance(start, Path) else load(subprocess.check_output(command))
    own = model.state_dict()
    fitting = (name for name in own if name in given and given[name].shape == own[name].shape)
    model.load_state_dict({name: given[name] for name in fitting}, strict=False)
    return model
