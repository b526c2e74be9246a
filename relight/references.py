"""Reading references with UniLight. Recent ones are kept, for all photos alike."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

from torch import Tensor

from relight.edit import Reference
from relight.pictured import Pictured
from relight.probe import HEIGHT, Probe
from relight.staging import staged_map, staging
from unilight.modalities import MAP_LEVEL, Modality, read_picture, scaled
from unilight.model import UniLight
from unilight.moments import smooth_maps
from unilight.sphere import shrunk

KEPT = 8
SKY_HEIGHT = 2048  # the most that is kept of a map


@dataclass(frozen=True, eq=False)
class Illumination:
    probe: Probe
    envmap: Tensor  # with a mean radiance of 1
    sky: Tensor  # the same, but never staged
    staging: float = 0.0


class References:
    def __init__(self, load: Callable[[], UniLight]) -> None:
        self._load, self._lock = cache(load), threading.Lock()
        self._read = lru_cache(KEPT)(self._illumination)

    @property
    def model(self) -> UniLight:
        """It loads on first use."""
        with self._lock:
            return self._load()

    def __call__(self, reference: Reference) -> Illumination:
        modality, source = reference.source
        return self._read(modality, source, None if isinstance(source, str) else source.stamp)

    def _illumination(self, modality: Modality, source: str | Pictured, _: object) -> Illumination:
        if isinstance(source, str):
            tokens = self.model.tokens(modality, [source])
        else:
            photo = read_picture(modality, source.content)
            tokens = self.model.tokens(modality, self.model.picture(modality, photo), photo.is_hdr)
        sh = self.model.harmonics(tokens)
        if modality != "envmap":
            amount = staging(sh, source) if isinstance(source, str) else 0.0
            guess = staged_map(sh, amount, HEIGHT)
            return Illumination(Probe.of_map(guess, tokens), guess, smooth_maps(sh, HEIGHT), amount)
        envmap = shrunk(photo.linear(), min(max(len(photo.pixels), HEIGHT), SKY_HEIGHT))
        envmap = scaled(modality, envmap) / MAP_LEVEL
        # An 8-bit panorama has lost its sun, which the embedding estimates.
        probe = Probe.of_map(envmap, tokens) if photo.is_hdr else Probe.of_harmonics(sh, tokens)
        return Illumination(probe, envmap, envmap)
