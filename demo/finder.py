"""What the search tab asks of the server."""

import shutil
import tempfile
import threading
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import torch
from PIL import Image

from unilight import Embedding, Index, Match, UniLight
from unilight.drawing import pil_of
from unilight.images import read_photo
from unilight.modalities import Modality, display_of, sized
from unilight.scanning import read_file
from unilight.sphere import angles_of, turned

GALLERY = Path(__file__).with_name("examples") / "lights"
GALLERY_INDEX, GALLERY_NAME = "index.sqlite", "Our renders"
THUMBNAIL_SIDE = 384


def thumbnail(modality: Modality, path: Path, degrees: int = 0) -> Image.Image:
    return _thumbnail(modality, path, path.stat().st_mtime_ns, degrees)


@lru_cache(256)
def _thumbnail(modality: Modality, path: Path, _changed: int, degrees: int) -> Image.Image:
    photo = read_photo(path, THUMBNAIL_SIDE)
    height, width = photo.pixels.shape[:2]
    scale = min(1, THUMBNAIL_SIDE / max(height, width))
    size = max(1, round(height * scale)), max(1, round(width * scale))
    linear = sized((photo if photo.is_hdr else photo.within(THUMBNAIL_SIDE)).linear(), size)
    return pil_of(display_of(modality if photo.is_hdr else "image", turned(linear, degrees)))


def shown(match: Match) -> Image.Image | str | None:
    """None for a file that has gone or broken since it was indexed."""
    try:
        if match.modality == "text":
            return str(read_file(match.path)[1])
        return thumbnail(match.modality, match.path, match.rotation_degrees or 0)
    except OSError, ValueError:
        return None


def bearing(light: Embedding) -> str:
    azimuth, elevation = (
        float(each.rad2deg()) for each in angles_of(torch.from_numpy(light.direction))
    )
    return (
        f"Main light: {180 - abs(azimuth):.0f}° to the {'right' if azimuth > 0 else 'left'} of the"
        f" camera, {abs(elevation):.0f}° {'up' if elevation > 0 else 'down'}"
    )


class Finder:
    """The user's indexes come first, and then the gallery's."""

    def __init__(self, model: UniLight, indexes: Sequence[Index] = ()) -> None:
        self.model, self._lock = model, threading.Lock()
        self._own = {str(index.folder): index for index in indexes}
        self._scratch = tempfile.TemporaryDirectory()
        self.collections = [*self._own, GALLERY_NAME]

    @cached_property
    def _gallery(self) -> Index:
        # A copy, since other weights rewrite the index, and Gradio serves only temporary files.
        folder = shutil.copytree(GALLERY, Path(self._scratch.name, "gallery"), dirs_exist_ok=True)
        return Index.open(folder / GALLERY_INDEX, self.model)

    def index(self, collection: str) -> Index:
        with self._lock:
            return self._own.get(collection) or self._gallery

    def examples(self, modality: Modality) -> list[Path]:
        return sorted((self.index(GALLERY_NAME).folder / modality).iterdir())
