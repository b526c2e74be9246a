"""Which files of a folder hold light, and in which modality."""

import os
from collections.abc import Callable
from pathlib import Path

from unilight.formats import READABLE
from unilight.images import read_photo
from unilight.modalities import ENOUGH_PIXELS, Modality, is_two_to_one
from unilight.photo import Photo
from unilight.words import MAX_CHARACTERS, clean_text

TEXT_ENDING, IRRADIANCE_MARK = ".light.txt", ".irradiance"


def files_in(folder: Path, report: Callable[[OSError], None]) -> list[Path]:
    """At any depth. Hidden files and folders, and links to folders, are left out."""
    found = []
    for parent, folders, names in os.walk(folder, onerror=report):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [
            Path(parent, name)
            for name in names
            if name.lower().endswith((*READABLE, TEXT_ENDING)) and not name.startswith(".")
        ]
    return sorted(found)


def _wraps(photo: Photo) -> bool:
    """Whether its sides meet and its top row is one point, which a photo cropped to 2:1 fails."""
    display = photo.within(256).linear()[0].sqrt()
    steps = (display - display.roll(1, 2)).abs().mean((0, 1))
    top, middle = (display[:, row].std(1).mean() for row in (0, display.shape[1] // 2))
    return bool(steps[0] <= 3 * steps.mean() + 0.01 and top <= 0.5 * middle + 0.02)


def read_file(path: Path) -> tuple[Modality, str | Photo]:
    if not path.is_file():
        raise ValueError(f"cannot read {path}: it is not a file")
    if path.name.lower().endswith(TEXT_ENDING):
        with path.open("rb") as file:
            data = file.read(8 * MAX_CHARACTERS)
        encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        return "text", clean_text(data.decode(encoding, "replace"))
    photo = read_photo(path, ENOUGH_PIXELS)
    if path.stem.lower().endswith(IRRADIANCE_MARK):
        return "irradiance", photo
    is_map = is_two_to_one(photo) and (photo.is_hdr or _wraps(photo))
    return "envmap" if is_map else "image", photo
