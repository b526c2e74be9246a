"""A reference's picture, as a value that saves inside an edit file."""

import base64
import io
import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

DATA_URL = "data:application/octet-stream;base64,"


@dataclass(frozen=True)
class Pictured:
    """A file by its path, or the bytes of one that was given in memory."""

    content: Path | bytes = field(repr=False)

    @classmethod
    def read(cls, source: object, folder: Path = Path()) -> "Pictured":
        if isinstance(source, Pictured):
            return source
        if isinstance(source, str) and source.startswith(DATA_URL):
            return cls(base64.b64decode(source.removeprefix(DATA_URL)))
        if isinstance(source, str | os.PathLike):
            if not (path := (folder / source).resolve()).is_file():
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
    # These load torch, which an edit without pictures need not.
    import OpenEXR
    import pyvips

    from unilight.modalities import read_picture

    photo = read_picture("image", source)
    if not photo.is_hdr:
        depth = "rgb16" if photo.pixels.dtype == np.uint16 else "srgb"
        image = pyvips.Image.new_from_array(photo.pixels, interpretation=depth)
        return bytes(image.write_to_buffer(".png", compression=1))
    file = io.BytesIO()
    OpenEXR.File({"compression": OpenEXR.RLE_COMPRESSION}, {"RGB": photo.pixels}).write(file)
    return file.getvalue()
