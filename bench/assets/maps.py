"""HDR environment maps: Poly Haven's by name, or synthetic skies where nothing may be fetched."""

import csv
import os
import shutil
from pathlib import Path
from urllib.request import urlretrieve

import numpy as np
import OpenEXR
from tqdm import tqdm

from bench.catalog import SPLITS, Asset, split_of

POLY_HAVEN = "https://dl.polyhaven.org/file/ph-assets/HDRIs/exr/1k/{name}_1k.exr"


def poly_haven_maps(folder: Path) -> list[Asset]:
    """Copy each listed map from the folder in RELIGHT_MAPS, or download it."""
    (folder / "maps").mkdir()
    local = os.environ.get("RELIGHT_MAPS")
    assets = []
    rows = list(csv.DictReader(Path(__file__).with_name("maps.csv").read_text().splitlines()))
    for row in tqdm(rows, desc="maps"):
        file = f"maps/{row['name']}.exr"
        if local and (copy := Path(local) / f"{row['name']}.exr").exists():
            shutil.copyfile(copy, folder / file)
        else:
            urlretrieve(POLY_HAVEN.format(name=row["name"]), folder / file)
        split = split_of(row["location"])
        assets.append(Asset(file, "map", split, row["category"], "Poly Haven, CC0"))
    return assets


def synthetic_maps(folder: Path, per_split: int) -> list[Asset]:
    """Graded skies with one sun each."""
    (folder / "maps").mkdir()
    v, u = np.mgrid[0:1:32j, 0:1:64j][..., None]
    assets = []
    for index in range(per_split * len(SPLITS)):
        rng = np.random.default_rng(index)
        sun = np.exp(-((u - rng.random()) ** 2 + (v - rng.uniform(0.1, 0.4)) ** 2) / 0.001)
        sky = (1.1 - v) * rng.uniform(0.4, 1, 3) + 40 * sun
        file = f"maps/sky_{index}.exr"
        OpenEXR.File({}, {"RGB": sky.astype(np.float32)}).write(str(folder / file))
        assets.append(Asset(file, "map", SPLITS[index % len(SPLITS)], "outdoor"))
    return assets
