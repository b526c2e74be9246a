"""A model as one half-precision safetensors file that also holds its configuration."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

FORMAT_VERSION = 1


def save_model(model: Any, path: Path) -> None:
    config = {key: value for key, value in model.config.items() if not key.startswith("_")}
    header = {"version": FORMAT_VERSION, "model": type(model).__name__, "config": config}
    tensors = {name: tensor.half().contiguous() for name, tensor in model.state_dict().items()}
    save_file(tensors, path, {"header": json.dumps(header)})


def load_model[Model](kind: type[Model], path: Path) -> Model:
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {}).get("header", "{}"))
    except SafetensorError as error:
        raise ValueError(f"{path} is not a weights file: {error}") from error
    if header.get("model") != kind.__name__:
        raise ValueError(f"{path} does not hold a {kind.__name__}")
    if header["version"] > FORMAT_VERSION:
        raise ValueError(f"{path} has format version {header['version']}: upgrade to open it")
    model: Any = kind(**header["config"])
    model.load_state_dict(load_file(path))
    return model.eval()
