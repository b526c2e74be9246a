"""The embedding's models, loaded once. They hold nothing of any query."""

import hashlib
import os
import threading
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from unilight.devices import fast_precision, pick_device
from unilight.embedding import Embedding
from unilight.encoder import LightEncoder
from unilight.envmap import WIDTHS, Envmap
from unilight.features import features_of
from unilight.generation import MapPipeline
from unilight.generator import MapGenerator
from unilight.images import Source
from unilight.modalities import MODALITIES, Modality, picture_of, read_picture
from unilight.photo import Photo
from unilight.weights import load_model
from unilight.words import clean_text

SHIPPED_WEIGHTS = Path(__file__).with_name("shipped")
WEIGHTS_NAME = "encoder.safetensors"
GENERATOR_NAME = "generator.safetensors"
BATCH = 24


class UniLight:
    def __init__(self, file: Path, device: str = "cpu", generator: Path | None = None) -> None:
        self._generator = generator or file.with_name(GENERATOR_NAME)
        target = pick_device(str(device))
        self.encoder = load_model(LightEncoder, file).requires_grad_(False).to(target)
        self.digest = hashlib.sha256(file.read_bytes()).hexdigest()
        self._frozen: dict[bool, nn.Module] = {}
        self._loading = threading.Lock()

    @classmethod
    def load(cls, folder: str | os.PathLike[str] | None = None, device: str = "cpu") -> UniLight:
        """The shipped weights or those in `folder`, on "cpu", "cuda", "mps" or "auto"."""
        return cls((SHIPPED_WEIGHTS if folder is None else Path(folder)) / WEIGHTS_NAME, device)

    def backbone(self, modality: Modality) -> nn.Module:
        """Frozen ones load on first use, and pictures share one."""
        if self.encoder.config.tuned:
            return self.encoder.backbones[modality]
        is_text = modality == "text"
        with self._loading:
            if is_text not in self._frozen:
                self._frozen[is_text] = self.encoder.new_backbone(modality).to(self.encoder.device)
        return self._frozen[is_text]

    @cached_property
    def pipeline(self) -> MapPipeline:
        if not self._generator.is_file():
            raise FileNotFoundError(f"these weights make no maps: there is no {self._generator}")
        generator = load_model(MapGenerator, self._generator).requires_grad_(False)
        return MapPipeline.around(generator.to(self.encoder.device))

    def picture(self, modality: Modality, photo: Photo) -> Tensor:
        return picture_of(modality, photo, self.encoder.config.pictures[modality]["size"])

    @torch.no_grad()
    def tokens(self, modality: Modality, given: Any, is_hdr: bool = True) -> Tensor:
        """B x 8 x 512 on the CPU, for clean texts or for pictures at their encoder's size."""
        device, parts = self.encoder.device, []
        for start in range(0, len(given), BATCH):
            some = given[start : start + BATCH]
            some = some if modality == "text" else some.to(device, torch.float32)
            with fast_precision(device):
                features = features_of(self.backbone(modality), self.encoder.config, modality, some)
            flags = torch.full((len(some),), float(is_hdr), device=device)
            parts.append(self.encoder(modality, some, features, flags).cpu())
        return torch.cat(parts)

    def harmonics(self, tokens: Tensor) -> Tensor:
        return self.encoder.harmonics(tokens.to(self.encoder.device)).cpu()

    def embed(
        self,
        *,
        text: str | None = None,
        image: Source | None = None,
        envmap: Source | None = None,
        irradiance: Source | None = None,
    ) -> Embedding:
        """The light of exactly one input. A picture is a path, a PIL image or an array."""
        inputs = zip(MODALITIES, (text, image, envmap, irradiance), strict=True)
        given: list[tuple[Modality, Any]] = [pair for pair in inputs if pair[1] is not None]
        if len(given) != 1:
            raise ValueError("give exactly one of text, image, envmap and irradiance")
        ((modality, source),) = given
        if modality == "text":
            tokens = self.tokens(modality, [clean_text(source)])
        else:
            photo = read_picture(modality, source)
            tokens = self.tokens(modality, self.picture(modality, photo), photo.is_hdr)
        return Embedding(tokens[0].numpy(), self.harmonics(tokens)[0].numpy())

    def generate_envmap(self, light: Embedding, width: int = 1024, seed: int = 0) -> Envmap:
        """A 360° HDR map with that light. Each seed gives another."""
        if width % 2 or not WIDTHS[0] <= width <= WIDTHS[1]:
            raise ValueError(f"width = {width}: it must be even, from {WIDTHS[0]} to {WIDTHS[1]}")
        if not 0 <= seed < 2**63:
            raise ValueError(f"seed = {seed}: it must be from 0 to 2^63 - 1")
        tokens, sh = (torch.from_numpy(part)[None] for part in (light.tokens, light.sh))
        maps = self.pipeline(tokens, sh, width // 2, seed)
        return Envmap(maps[0].permute(1, 2, 0).contiguous().numpy())
