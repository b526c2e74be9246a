"""A scene under one light as the photo, and under another as the target.

Light adds, so any mixture of a view's pictures is lit by the same mixture of their maps.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from bench.embedding.facts import measured
from bench.embedding.items import FACTS_HEIGHT
from bench.embedding.pairs import OPEN_KINDS, lamp_map, light_colour, map_of, random_tint
from bench.embedding.wording import Writer
from bench.train.batches import Views
from bench.train.cases import Cases, Reader, joined
from bench.train.photograph import exposure, mirrored, present_light, recorded, uniform
from bench.views import View
from relight.filters import grey
from relight.occlusion import openness
from relight.probe import HEIGHT, Probe
from relight.reference_hints import reference_conditions
from unilight import UniLight, tone
from unilight.modalities import Modality, scaled, sized
from unilight.sphere import front_view, shrunk, yawed

SHARES: dict[Modality, float] = {"envmap": 0.65, "image": 0.15, "text": 0.2}
TURNED_RATE = 0.4
LAMP_RATE = 0.2  # of open scenes. A room hides its map, so it is always lit by lamps
BLEND_RATE = 0.2  # of targets that keep some of the photo's own map
HARSH_RATE = 0.35  # of photos that have lamps and shadows besides their map
FAR_LIGHT = 1.2


def description(envmap: Tensor, night: bool, rng: Random, full: bool = True) -> str:
    writer = Writer(measured(shrunk(envmap, FACTS_HEIGHT), None, night), rng)
    return writer.full() if full else writer.brief()


@dataclass(frozen=True, eq=False)
class Sources:
    """What lit each picture of a view: its two maps, and then its lights."""

    maps: Tensor
    far: list[int]  # the lights that a map can stand for
    is_open: bool

    @classmethod
    def of(cls, file: Path, assets: Path) -> Sources:
        view = View.read(file)
        maps, lights = (
            [map_of(view, name, assets) for name in ("ambient", "second")],
            view.facts["lights"],
        )
        maps += [lamp_map(each["position"], each["radius"]).expand_as(maps[0]) for each in lights]
        reach = [float(torch.tensor(each["position"]).norm()) for each in lights]
        far = [2 + index for index, distance in enumerate(reach) if distance > FAR_LIGHT]
        return cls(shrunk(torch.cat(maps), HEIGHT), far, view.facts["kind"] in OPEN_KINDS)

    def mixture(self, new: int, rng: Random) -> Tensor:
        """An RGB weight for each picture."""
        weights = torch.zeros(len(self.maps), 3, 1, 1)
        weights[new] = 1
        if rng.random() < BLEND_RATE:
            weights[1 - new] = 4 ** rng.uniform(-1, 1.5) * random_tint(rng)
        if self.far and (not self.is_open or rng.random() < LAMP_RATE):
            weights *= 2 ** rng.uniform(-6, -0.5 if self.is_open else -3) / weights.sum(0).mean()
            for rank, index in enumerate(
                rng.sample(self.far, min(len(self.far), rng.choice([1, 1, 2])))
            ):
                colour = light_colour(rng) ** rng.choice([0.3, 1, 1])
                weights[index] = colour * rng.uniform(0.1, 0.7) ** rank
        return weights * random_tint(rng)


@dataclass(frozen=True)
class ReferenceCases:
    read: Reader
    model: UniLight
    assets: Path
    _sources: Callable[[Path, Path], Sources] = field(default_factory=lambda: cache(Sources.of))

    def _probes(self, maps: Tensor, modality: Modality, rng: Random) -> Probe:
        """Some are given facing another way and then turned back, as by `Reference.rotation`."""
        degrees = rng.uniform(0, 360) * (rng.random() < TURNED_RATE)
        maps = yawed(maps, -degrees)
        if modality == "text":
            texts = [description(each, False, rng, rng.random() < 0.7) for each in maps.split(1)]
            tokens = self.model.tokens("text", texts)
        else:
            size = self.model.encoder.config.pictures[modality]["size"]
            pictures = front_view(maps, size[0]) if modality == "image" else sized(maps, size)
            tokens = self.model.tokens(modality, scaled(modality, pictures))
        if modality == "envmap":
            return Probe.of_map(maps, tokens).turned(degrees)
        return Probe.of_harmonics(self.model.harmonics(tokens), tokens).turned(degrees)

    @torch.no_grad()
    def __call__(self, views: Views, files: list[Path], modality: Modality | None = None) -> Cases:
        """Without `modality`, each view draws its own."""
        rng = Random(int(torch.randint(2**62, ())))
        new, axes = rng.randrange(2), [3] * (rng.random() < 0.5)
        batch = mirrored(views.batch(files)) if axes else views.batch(files)
        sources = [self._sources(file, self.assets) for file in files]
        mixtures = torch.stack([each.mixture(new, rng) for each in sources])
        maps = (torch.stack([each.maps for each in sources]) * mixtures).sum(1).flip(axes)
        names = rng.choices(list(SHARES), list(SHARES.values()), k=len(files))
        counts = (
            {modality: len(files)} if modality else {name: names.count(name) for name in SHARES}
        )
        parts = zip(counts, maps.split(list(counts.values())), strict=True)
        probes = joined([self._probes(some, name, rng) for name, some in parts if len(some)])

        under_maps = torch.stack([batch["ambient"], batch["second"]], 1).clamp(min=0)
        old = under_maps[:, 1 - new]
        harsh = present_light(batch | {"ambient": old, "second": old})
        light = torch.where(uniform(old) < HARSH_RATE, harsh, old)
        geometry = self.read(recorded(light * exposure(light, batch), batch["depth"]), batch)
        conditions = reference_conditions(geometry, openness(geometry), probes)
        photo = geometry.photo
        solid, hinted = (1 - batch["sky"]) * (1 - geometry.sky), conditions.hinted.on(photo)

        def mean(picture: Tensor) -> Tensor:
            return (picture * solid).mean((2, 3), keepdim=True) + 1e-4

        # No photo tells how tinted its light was, so the target takes on that error. Its level is
        # the hint's, since the result is metered anyway.
        target = (torch.cat([under_maps, batch["lights"]], 1) * mixtures.to(old)).sum(1)
        target = target * mean(geometry.albedo) / mean(batch["albedo"])
        target = target * mean(grey(hinted)) / mean(grey(target))
        # A small change must be as well made as a large one, or copying the photo would beat it.
        before, after = (tone.reinhard(0.25 * each / mean(each)) for each in (photo, target))
        care = 0.08 / (mean(grey((after - before).square())).sqrt() + 0.01)
        weights = solid * (1 + 0.5 * batch["subject"]) * care.clamp(0.7, 2.5)
        return Cases(conditions, torch.lerp(hinted, target, solid), weights=weights)
