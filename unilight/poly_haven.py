"""Poly Haven's HDR maps, which are CC0."""

import json
import re
import shutil
from pathlib import Path
from urllib.request import Request, urlopen

from unilight.files import atomic

LISTING = "https://api.polyhaven.com/assets?type=hdris"
MAP = "https://dl.polyhaven.org/file/ph-assets/HDRIs/exr/1k/{name}_1k.exr"
HEADERS = {"User-Agent": "relight"}  # its API asks each program to name itself
TIMEOUT_SECONDS = 60


def map_names() -> list[str]:
    """The most downloaded first."""
    try:
        with urlopen(Request(LISTING, headers=HEADERS), timeout=TIMEOUT_SECONDS) as answer:
            assets = json.load(answer)
    except (OSError, ValueError) as error:
        raise OSError(f"cannot list Poly Haven's maps ({error}): check the connection") from error
    names = sorted(assets, key=lambda name: -assets[name].get("download_count", 0))
    return [name for name in names if re.fullmatch(r"[\w-]+", name)]


def download(name: str, file: Path) -> None:
    request = Request(MAP.format(name=name), headers=HEADERS)
    with urlopen(request, timeout=TIMEOUT_SECONDS) as answer, atomic(file) as draft:
        with draft.open("wb") as copy:
            shutil.copyfileobj(answer, copy)
        if answer.length:
            raise OSError("the download was cut short")
