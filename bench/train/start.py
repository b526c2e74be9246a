"""Weights that an earlier revision shipped, in place of a run from scratch."""

import subprocess
from pathlib import Path


def restore(revision: str, name: str, folder: Path) -> None:
    file = f"{revision}:relight/weights/{name}.safetensors"
    weights = subprocess.run(["git", "show", file], check=True, stdout=subprocess.PIPE).stdout
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.safetensors").write_bytes(weights)
