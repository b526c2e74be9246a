"""A reference's picture, as a value that saves inside an edit file."""

import base64
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

if TYPE_CHECKING:
    from unilight.photo import Photo

DATA_URL = "data:application/octet-stream;base64,"


@dataclass(frozen=True)
class Pictured:
    """A file by its path, or the bytes of one that was given in memory."""

    content: Path | bytes = field(repr=False)

    @classmethod
    def read(cls, source: object) -> Pictured:
        if isinstance(source, Pictured):
            return source
        if isinstance(source, str) and source.startswith(DATA_URL):
            return cls(base64.b64decode(source.removeprefix(DATA_URL)))
        if isinstance(source, str | os.PathLike):
            if not (path := Path(source).resolve()).is_file():
                raise ValueError(f"there is no file {path}")
            return cls(path)
        if isinstance(source, Image.Image | np.ndarray):
            return cls(_encoded(source))
        raise ValueError("a picture must be a path, a PIL image or an array")

    def to_text(self, folder: Path | None = None) -> str:
        """A file within `folder` is named from there, so that the two can move together."""
        if isinstance(self.content, bytes):
            return DATA_URL + base64.b64encode(self.content).decode()
        if folder and self.content.is_relative_to(folder):
            return self.content.relative_to(folder).as_posix()
        return str(self.content)

    @property
    def stamp(self) -> tuple[int, int] | None:
        """Differs once the file has changed."""
        if isinstance(self.content, bytes):
            return None
        status = self.content.stat()
        return status.st_size, status.st_mtime_ns


def _encoded(source: Image.Image | np.ndarray) -> bytes:
    from unilight.modalities import read_picture  # it loads torch, which a plain edit need not

    photo = read_picture("image", source)
    return encoded(photo, ".exr" if photo.is_hdr else ".png")


def encoded(photo: Photo, ending: str) -> bytes:
    """The bytes of a file that holds no metadata."""
    from unilight.writing import write_picture

    with tempfile.TemporaryDirectory() as folder:
        write_picture(path := Path(folder, f"picture{ending}"), photo)
        return path.read_bytes()
