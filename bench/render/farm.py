"""Spread shards over a process per core, or over RELIGHT_WORKERS of them."""

import os
import shutil
from concurrent.futures import ProcessPoolExecutor, as_completed
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from tqdm import tqdm

from bench.render import objects, panoramas, shard, trajectories

RENDERERS = {
    "objects": objects.render_objects,
    "panoramas": panoramas.render_panoramas,
    "trajectories": trajectories.render_trajectories,
}


def _render(assets: Path, folder: Path, name: str, *arguments: Any) -> None:
    """The folder appears only once it is whole."""
    render = RENDERERS.get(name.partition("_")[0], shard.render_views)
    unfinished = folder.with_name(f"unfinished_{folder.name}")
    unfinished.mkdir(parents=True, exist_ok=True)
    for number, view in enumerate(render(assets, name, *arguments)):
        view.write(unfinished / f"{number}.exr")
    unfinished.rename(folder)


def render_set(
    assets: Path, folder: Path, name: str, long_side: int, params: dict[str, int]
) -> None:
    first = params.get("first", 0)
    numbers = range(first, first + params["scenes"])
    shards = {index: folder / f"scene_{index:05}" for index in numbers}
    for surplus in set(folder.glob("*scene_*")) - set(shards.values()):
        shutil.rmtree(surplus)
    workers = int(os.environ.get("RELIGHT_WORKERS", os.cpu_count() or 1))
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        jobs = [
            pool.submit(_render, assets, place, name, index, long_side, params)
            for index, place in shards.items()
            if not place.exists()
        ]
        for job in tqdm(
            as_completed(jobs), f"{name} scenes", len(shards), initial=len(shards) - len(jobs)
        ):
            job.result()
