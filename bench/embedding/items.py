"""Make one set of items: a photo, its map, its irradiance, and descriptions of its light.

Each shard is a safetensors file. It also holds the backbones' features, unless those are tuned.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import torch
from safetensors.torch import save_file
from tqdm import tqdm

from bench.catalog import Asset, Catalog
from bench.embedding.captions import caption
from bench.embedding.facts import measured
from bench.embedding.irradiance import Estimator
from bench.embedding.pairs import VIEWS, Pair, scene_pair, views_of
from bench.embedding.wording import Writer
from bench.evaluate.scoring import planes
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.views import View, view_files
from unilight.backbone import Backbone
from unilight.devices import fast_dtype, fast_precision, pick_device
from unilight.features import TextBackbone, features_of, kept_taps
from unilight.files import atomic
from unilight.images import read_photo
from unilight.modalities import PICTURES, scaled, sized
from unilight.sphere import shrunk

SETS = ("train", "validation", "test")
SCENE_SETS = {
    "train": ("train",),
    "validation": ("validation",),
    "test": ("test", "soft_test"),
}
PAIRS_PER_SHARD = 72
BRIEFS = 3  # for each item, besides its full description
FACTS_HEIGHT = 64
Job = Callable[[Random], Iterable[Pair]]


def real_maps(assets: Path, split: str, moved: list[str]) -> list[Asset]:
    """The catalog's, with some validation maps `moved` to the test set."""
    maps = [each for name in SETS for each in Catalog.load(assets, name).of("map")]
    return [
        each for each in maps if ("test" if Path(each.file).stem in moved else each.split) == split
    ]


def shard_jobs(stage: Stage, split: str) -> dict[str, list[Job]]:
    """By shard name, which begins with `real`, `rendered` or `scene`."""
    params, assets = stage.params["unilight"], stage.data / "assets"
    side, augment = params["model"]["pictures"]["image"]["size"][0], split == "train"

    def real(asset: Asset, rng: Random) -> Iterator[Pair]:
        night = "night" in asset.file or "moon" in asset.file
        envmap = read_photo(assets / asset.file).linear()
        return views_of(envmap, asset.category == "indoor", night, side, rng, augment)

    def rendered(file: Path, rng: Random) -> Iterator[Pair]:
        view = View.read(file)
        envmap, indoors = planes(view.layers["radiance"]), view.facts["indoors"]
        night = not indoors and bool(
            (envmap[..., : envmap.shape[2] // 4, :] < 1e-3).float().mean() > 0.5
        )
        return views_of(envmap, indoors, night, side, rng, augment)

    def scene(file: Path, rng: Random) -> Iterator[Pair]:
        view = View.read(file)
        layers = ["ambient", "second"] * (params["items"]["scene_rounds"] if augment else 1)
        pairs = (scene_pair(view, layer, assets, rng if augment else None) for layer in layers)
        return filter(None, pairs)

    views, rounds = stage.data / "views", params["items"]["real_rounds"] if augment else 1
    maps = real_maps(assets, split, params["items"]["moved_to_test"])
    panoramas = view_files(views / ("panoramas" if augment else f"panoramas_{split}"))
    scenes = [file for name in SCENE_SETS[split] for file in view_files(views / name)]
    scenes = scenes[: params["items"].get("scene_views")]
    kinds: dict[str, tuple[list[Job], int]] = {
        "real": ([partial(real, each) for each in maps * rounds], PAIRS_PER_SHARD // VIEWS),
        "scene": ([partial(scene, file) for file in scenes], PAIRS_PER_SHARD // 4),
        "rendered": ([partial(rendered, file) for file in panoramas], PAIRS_PER_SHARD // VIEWS),
    }
    return {
        f"{kind}_{start // step:04}": jobs[start : start + step]
        for kind, (jobs, step) in kinds.items()
        for start in range(0, len(jobs), step)
    }


class Maker:
    def __init__(self, params: dict[str, Any], device: torch.device) -> None:
        self.model, self.device = params["model"], device
        self.estimator = Estimator(params["items"].get("shading_revision"), device)
        self.backbone = Backbone(self.model["backbone"]).to(device, fast_dtype(device))
        self.words = TextBackbone(self.model["text_backbone"]).to(device)
        self.captioner = None
        if name := params["items"].get("captioner"):
            from transformers import pipeline

            self.captioner = pipeline("image-text-to-text", name, device=device)

    def _texts(self, pair: Pair, rng: Random) -> list[str]:
        facts = measured(shrunk(pair.envmap, FACTS_HEIGHT), pair.indoors, pair.night)
        writer = Writer(facts, rng)
        briefs = [writer.brief() for _ in range(BRIEFS)]
        if self.captioner:
            return [caption(self.captioner, pair.image, pair.envmap, facts), *briefs]
        return [writer.full(), *briefs]

    def _pictures(self, pairs: list[Pair]) -> dict[str, torch.Tensor]:
        settings, pinned = self.model["pictures"], self.estimator.decoder.config
        image, envmap = (
            torch.cat([sized(getattr(pair, name), settings[name]["size"]) for pair in pairs])
            for name in ("image", "envmap")
        )
        with fast_precision(self.device):
            irradiance, seen = self.estimator(image.to(self.device))
        tensors = {
            "image": image.to(self.device),
            "envmap": scaled("envmap", envmap).to(self.device),
            "irradiance": scaled("irradiance", sized(irradiance, settings["irradiance"]["size"])),
        }
        if self.model["tuned"]:
            return tensors
        reading = self.model["backbone"], settings["image"]["patch_pixels"]
        for name in PICTURES:
            tensors[f"{name}_features"] = (
                kept_taps(seen, self.backbone.width)
                if name == "image" and reading == (pinned.backbone, pinned.patch_pixels)
                else features_of(self.backbone, self.model, name, tensors[name])
            )
        return tensors

    def write(self, pairs: list[Pair], rng: Random, file: Path) -> None:
        parts = [self._pictures(pairs[start : start + 12]) for start in range(0, len(pairs), 12)]
        tensors = {name: torch.cat([part[name] for part in parts]).half() for name in parts[0]}
        texts = [text for pair in pairs for text in self._texts(pair, rng)]
        if not self.model["tuned"]:
            order = sorted(range(len(texts)), key=lambda index: len(texts[index]))  # less padding
            for start in range(0, len(order), 24):
                some = order[start : start + 24]
                with fast_precision(self.device):
                    features = self.words([texts[index] for index in some])
                for index, tokens in zip(some, features, strict=True):
                    tensors[f"text_{index}"] = tokens.half()
        with atomic(file) as draft:
            kept = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
            save_file(kept, draft, {"texts": json.dumps(texts)})


def main() -> None:
    stage = Stage.from_command_line(__doc__, SETS)
    split, params = str(stage.part), stage.params["unilight"]
    folder, jobs = stage.data / "items" / split, shard_jobs(stage, split)
    names = ("captions", "facts", "irradiance", "items", "pairs", "vocabulary", "wording")
    code = [Path(__file__).with_name(f"{name}.py") for name in names]
    read = {
        name: params["model"][name] for name in ("backbone", "text_backbone", "pictures", "tuned")
    }
    sets = [*SCENE_SETS[split], "panoramas" if split == "train" else f"panoramas_{split}"]
    settings = [params["items"], read, [stage.params["render"][name] for name in sets]]
    resume_or_clear(folder, fingerprint(settings, *code, stage.data / "assets"))
    maker = Maker(params, pick_device("auto"))
    seed = params["items"].get("seed", "") if split == "train" else ""
    for name, some in tqdm(jobs.items(), f"{split} items"):
        file, rng = folder / f"{name}.safetensors", Random(f"{split}{seed} {name}")
        if not file.exists() and (pairs := [pair for job in some for pair in job(rng)]):
            maker.write(pairs, rng, file)


if __name__ == "__main__":
    main()
