"""Irradiance pictures, from the geometry decoder of one pinned revision."""

import subprocess
import tempfile
from pathlib import Path

import torch
from torch import Tensor

from relight.decoder import GeometryDecoder
from relight.relighter import SHIPPED_WEIGHTS
from unilight import tone
from unilight.backbone import Backbone
from unilight.weights import load_model


class Estimator:
    """Pinned, so that new geometry weights redo nothing here. None takes those now shipped."""

    def __init__(self, revision: str | None, device: torch.device) -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = SHIPPED_WEIGHTS / "geometry.safetensors"
            if revision:
                command = ["git", "show", f"{revision}:relight/weights/{file.name}"]
                file = Path(folder) / file.name
                file.write_bytes(subprocess.check_output(command))
            self.decoder = load_model(GeometryDecoder, file).to(device)
        self.backbone = Backbone(self.decoder.config.backbone).to(device)

    @torch.no_grad()
    def __call__(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """The irradiance of linear photos, and the backbone's features of them."""
        features = self.backbone(tone.encode(images), self.decoder.config.patch_pixels)
        return self.decoder(images, features).log_shading.float().exp(), features
