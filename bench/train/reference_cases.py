"""A scene under one light as the photo, and under another as the target."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from bench.embedding.facts import measured
from bench.embedding.items import FACTS_HEIGHT
from bench.embedding.pairs import lit_scene, random_tint
from bench.embedding.wording import Writer
from bench.train.batches import Views
from bench.train.cases import Cases, Reader, joined
from bench.train.photograph import exposure, mirrored, present_light, recorded
from bench.views import View
from relight.filters import grey
from relight.occlusion import openness
from relight.probe import Probe
from relight.reference_hints import reference_conditions
from unilight import UniLight
from unilight.modalities import Modality, scaled, sized
from unilight.sphere import front_view, shrunk, yawed

SHARES: dict[Modality, float] = {"envmap": 0.6, "image": 0.15, "text": 0.25}
TURNED_RATE = 0.4
LAMP_RATE = 0.25


def description(envmap: Tensor, night: bool, rng: Random, full: bool = True) -> str:
    writer = Writer(measured(shrunk(envmap, FACTS_HEIGHT), None, night), rng)
    return writer.full() if full else writer.brief()


@dataclass(frozen=True)
class ReferenceCases:
    read: Reader
    model: UniLight
    assets: Path

    def _probe(self, envmap: Tensor, night: bool, modality: Modality, rng: Random) -> Probe:
        """Some are given facing another way and then turned back, as by `Reference.rotation`."""
        degrees = rng.uniform(0, 360) * (rng.random() < TURNED_RATE)
        envmap = yawed(envmap, -degrees)
        if modality == "text":
            text = description(envmap, night, rng, full=rng.random() < 0.7)
            tokens = self.model.tokens("text", [text])
        else:
            size = self.model.encoder.config.pictures[modality]["size"]
            picture = front_view(envmap, size[0]) if modality == "image" else sized(envmap, size)
            tokens = self.model.tokens(modality, scaled(modality, picture))
        if modality == "envmap":
            return Probe.of_map(envmap, tokens).turned(degrees)
        return Probe.of_harmonics(self.model.harmonics(tokens), tokens).turned(degrees)

    @torch.no_grad()
    def __call__(self, views: Views, files: list[Path], modality: Modality | None = None) -> Cases:
        """Without `modality`, each view draws its own."""
        rng = Random(int(torch.randint(2**62, ())))
        (new, old), axes = rng.sample(["ambient", "second"], 2), [3] * (rng.random() < 0.5)
        batch = mirrored(views.batch(files)) if axes else views.batch(files)
        images, probes = [], []
        for file in files:
            pair = lit_scene(View.read(file), new, self.assets, rng, LAMP_RATE)
            tint = random_tint(rng)
            images.append((pair.image * tint).flip(axes))
            name = modality or rng.choices(list(SHARES), list(SHARES.values()))[0]
            probes.append(self._probe((pair.envmap * tint).flip(axes), pair.night, name, rng))
        light = present_light(batch | {"ambient": batch[old], "second": batch[old]})
        geometry = self.read(recorded(light * exposure(light, batch), batch["depth"]), batch)
        conditions = reference_conditions(geometry, openness(geometry), joined(probes))

        # No photo tells how tinted its light was, so the target takes on that error. Its level is
        # the hint's, since the result is metered anyway.
        solid, hinted = (
            (1 - batch["sky"]) * (1 - geometry.sky),
            conditions.hinted.on(geometry.photo),
        )

        def mean(picture: Tensor) -> Tensor:
            return (picture * solid).mean((2, 3), keepdim=True) + 1e-4

        target = torch.cat(images).to(hinted) * mean(geometry.albedo) / mean(batch["albedo"])
        target = target * mean(grey(hinted)) / mean(grey(target))
        weights = solid * (1 + 0.5 * batch["subject"])
        return Cases(conditions, torch.lerp(hinted, target, solid), weights=weights)
