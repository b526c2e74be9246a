"""Average each trained model with the one it started from, which cancels some errors of both."""

from typing import Any

import torch

from bench.stage import Stage
from bench.train.start import started
from relight.decoder import GeometryDecoder
from relight.transformer import LightTransformer
from unilight.weights import load_model, save_model

MODELS: dict[str, tuple[str, Any]] = {  # each stage's shipped name and class
    "geometry": ("geometry", GeometryDecoder),
    "controls": ("transformer", LightTransformer),
}


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    (stage.data / "blend").mkdir(exist_ok=True)
    for run, (name, kind) in MODELS.items():
        model = load_model(kind, stage.data / run / "model.safetensors")
        if revision := stage.params[run].get("revision"):
            start = started(kind.from_config(model.config), name, revision)
            with torch.no_grad():
                for new, old in zip(model.parameters(), start.parameters(), strict=True):
                    new.lerp_(old, 0.5)
        save_model(model, stage.data / "blend" / f"{name}.safetensors")


if __name__ == "__main__":
    main()
