"""Furniture and household things from Sweet Home 3D's libraries, as Debian packages them."""

import os
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from PIL import Image
from tqdm import tqdm

from bench.catalog import Asset, split_of

LICENCES = {
    "BlendSwap-CC-0": "CC0",
    "BlendSwap-CC-BY": "CC BY 3.0",
    "KatorLegaz": "CC BY 3.0 US",
    "Reallusion": "CC BY 3.0 US",
    "Scopia": "CC BY 3.0",
}
MAX_MODEL_BYTES = 1_500_000  # heavier meshes cost more to build than to render
TEXTURE_PIXELS = 256


def _entries(library: ZipFile) -> list[dict[str, str]]:
    entries: dict[str, dict[str, str]] = defaultdict(dict)
    for line in library.read("PluginFurnitureCatalog.properties").decode("latin-1").splitlines():
        key, _, value = line.partition("=")
        field, _, number = key.partition("#")
        if field and number:
            entries[number][field] = value.strip()
    return [entry for entry in entries.values() if "model" in entry]


def _extract(library: ZipFile, model: PurePosixPath, folder: Path) -> None:
    for name in library.namelist():
        if PurePosixPath(name).parent == model.parent and not name.endswith("/"):
            file = Path(library.extract(name, folder))
            if file.suffix.lower() in (".jpg", ".jpeg", ".png"):
                with Image.open(file) as texture:
                    texture.thumbnail((TEXTURE_PIXELS, TEXTURE_PIXELS))
                    texture.save(file)


def _unpack(path: Path, folder: Path) -> list[Asset]:
    assets = []
    with ZipFile(path) as library:
        for entry in tqdm(_entries(library), desc=path.stem):
            model = PurePosixPath(entry["model"].lstrip("/"))
            if "modelRotation" in entry or library.getinfo(str(model)).file_size > MAX_MODEL_BYTES:
                continue
            if len(model.parts) > 2:
                _extract(library, model, folder / "furniture")
            else:
                library.extract(str(model), folder / "furniture")
            width, depth, height = (float(entry[key]) / 100 for key in ("width", "depth", "height"))
            top = float(entry.get("dropOnTopElevation", 100 * height)) / 100
            assets.append(
                Asset(
                    file=f"furniture/{model}",
                    kind="furniture",
                    # Variants of one model share its name and its maker, and so its split.
                    split=split_of(f"{entry['creator']}/{entry['name']}"),
                    category=entry["category"],
                    credit=f"{entry['creator']}, {LICENCES[path.stem]}",
                    size_m=(width, depth, height),
                    top_m=top if top > 0 else None,
                    elevation_m=float(entry.get("elevation", 0)) / 100,
                )
            )
    return assets


def sweet_home_furniture(folder: Path) -> list[Asset]:
    """Unpack the .sh3f libraries in the folder RELIGHT_FURNITURE, or those that apt downloads."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(os.environ.get("RELIGHT_FURNITURE", scratch))
        if not any(source.rglob("*.sh3f")):
            source = Path(scratch)
            subprocess.run(["apt-get", "download", "sweethome3d-furniture"], cwd=source, check=True)
            subprocess.run(["dpkg", "-x", next(source.glob("*.deb")), source], check=True)
        return [asset for path in sorted(source.rglob("*.sh3f")) for asset in _unpack(path, folder)]
