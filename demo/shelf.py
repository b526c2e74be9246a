"""References that visitors have chosen. The page holds a token, and never a server's path."""

from pathlib import Path
from typing import Any

from demo.limits import IDLE_SECONDS, REFERENCE_BYTES
from demo.pictures import jpeg_url
from demo.vault import Vault
from relight import Reference
from relight.pictured import Pictured, encoded
from relight.references import SKY_HEIGHT, References
from unilight.drawing import mirror_picture
from unilight.modalities import Modality, read_picture, sized
from unilight.photo import Photo
from unilight.scanning import read_file

BALL_SIDE = 96
PHOTO_SIDE = 1024
LEAST_BYTES = 10_000


def _embedded(modality: Modality, content: str | Photo) -> Reference:
    """Small, and without its file's metadata, since a saved edit will hold it."""
    if isinstance(content, str):
        return Reference(text=content)
    side, size = 2 * SKY_HEIGHT if modality == "envmap" else PHOTO_SIDE, content.pixels.shape[:2]
    if not content.is_hdr:
        return Reference.model_validate({modality: Pictured(encoded(content.within(side), ".png"))})
    height, width = (max(1, round(each * min(1, side / max(size)))) for each in size)
    photo = Photo(sized(content.linear(), (height, width))[0].permute(1, 2, 0).numpy())
    return Reference.model_validate({modality: Pictured(encoded(photo, ".hdr"))})


def reference_to(path: Path) -> Reference:
    """In the modality that an index would give the file."""
    return _embedded(*read_file(path))


def _size(reference: Reference) -> int:
    source = reference.source[1]
    content = source if isinstance(source, str) else source.content
    return LEAST_BYTES + (len(content) if isinstance(content, bytes) else 0)


class Shelf:
    def __init__(self, read: References) -> None:
        self._read = read
        self._kept = Vault[Reference]("reference", REFERENCE_BYTES, IDLE_SECONDS, _size)

    def put(self, reference: Reference, name: str) -> dict[str, Any]:
        """What the editor shows of it."""
        ball = mirror_picture(self._read(reference).envmap, BALL_SIDE).convert("RGB")
        token = self._kept.put(reference)
        return {"token": token, "name": reference.text or name, "ball": jpeg_url(ball)}

    def put_saved(self, reference: Reference) -> dict[str, Any]:
        """From an uploaded edit. Its picture is coded again, in case it holds a location."""
        modality, source = reference.source
        content = source if isinstance(source, str) else read_picture(modality, source.content)
        return self.put(_embedded(modality, content), "From the edit")

    def __getitem__(self, token: str) -> Reference:
        return self._kept[token]
