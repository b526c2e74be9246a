"""The list of assets that the assets stage writes and the renderer draws from."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

SPLITS = ("train", "validation", "test")


def split_of(key: str) -> str:
    """A stable split for an asset or a location: about 80% train, 8% validation, 12% test."""
    percentile = int(hashlib.sha256(key.encode()).hexdigest(), 16) % 100
    return "train" if percentile < 80 else "validation" if percentile < 88 else "test"


@dataclass(frozen=True)
class Asset:
    file: str
    kind: str  # map, texture, furniture or body
    split: str
    category: str = ""
    credit: str = "generated"
    size_m: tuple[float, float, float] = (1.0, 1.0, 1.0)
    top_m: float | None = None  # height of the surface that things can stand on
    elevation_m: float = 0.0


@dataclass(frozen=True)
class Catalog:
    folder: Path
    assets: tuple[Asset, ...]

    @classmethod
    def load(cls, folder: Path, split: str) -> Catalog:
        rows = json.loads((folder / "catalog.json").read_text())
        return cls(folder, tuple(Asset(**row) for row in rows if row["split"] == split))

    def of(self, kind: str, *categories: str) -> list[Asset]:
        return [
            asset
            for asset in self.assets
            if asset.kind == kind and (not categories or asset.category in categories)
        ]
