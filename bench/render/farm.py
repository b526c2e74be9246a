"""Spread shards over a process per core, over RELIGHT_WORKERS of them, or over a Dask cluster."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from threading import Lock
from typing import Any

from tqdm import tqdm

from bench.render import objects, panoramas, shard, trajectories

RENDERERS = {
    "objects": objects.render_objects,
    "panoramas": panoramas.render_panoramas,
    "trajectories": trajectories.render_trajectories,
}
_BLENDER = Lock()  # a process has one, which a Dask worker's threads must take in turn


@contextmanager
def _executor() -> Iterator[Executor]:
    if address := os.environ.get("RELIGHT_CLUSTER"):
        from distributed import Client

        with Client(address) as client:
            yield client.get_executor(pure=False)
    else:
        workers = int(os.environ.get("RELIGHT_WORKERS", os.cpu_count() or 1))
        with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
            yield pool


def _render(assets: Path, folder: Path, name: str, *arguments: Any) -> None:
    """The folder appears only once it is whole."""
    render = RENDERERS.get(name.partition("_")[0], shard.render_views)
    unfinished = folder.with_name(f"unfinished_{folder.name}")
    unfinished.mkdir(parents=True, exist_ok=True)
    with _BLENDER:
        views = list(render(assets, name, *arguments))
    for number, view in enumerate(views):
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
    with _executor() as pool:
        jobs = [
            pool.submit(
                _render, assets.absolute(), place.absolute(), name, index, long_side, params
            )
            for index, place in shards.items()
            if not place.exists()
        ]
        for job in tqdm(
            as_completed(jobs), f"{name} scenes", len(shards), initial=len(shards) - len(jobs)
        ):
            job.result()
