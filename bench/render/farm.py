"""Spread shards over a process per core, or over RELIGHT_WORKERS of them."""

import os
import shutil
from concurrent.futures import ProcessPoolExecutor, as_completed
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from tqdm import tqdm


def _render(*arguments: Any) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Blender reports every file it touches
    from bench.render.shard import render_shard  # bpy spoils the path that workers inherit

    render_shard(*arguments)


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
            pool.submit(_render, assets, shard, name, index, long_side, params)
            for index, shard in shards.items()
            if not shard.exists()
        ]
        for job in tqdm(
            as_completed(jobs), f"{name} scenes", len(shards), initial=len(shards) - len(jobs)
        ):
            job.result()
