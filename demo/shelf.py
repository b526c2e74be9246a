"""References that visitors have chosen. The page holds a token, and never a server's path."""

import secrets
import threading
from pathlib import Path
from typing import Any

from cachetools import TTLCache

from demo.pictures import jpeg_url
from relight import Reference
from relight.references import References
from unilight.drawing import mirror_picture
from unilight.scanning import read_file

KEPT = 4096
IDLE_SECONDS = 3600
BALL_SIDE = 96


def reference_to(path: Path) -> Reference:
    """In the modality that an index would give the file."""
    modality, content = read_file(path)
    return Reference.model_validate({modality: content if modality == "text" else path})


class Shelf:
    def __init__(self, read: References) -> None:
        self._read, self._lock = read, threading.Lock()
        self._kept: TTLCache[str, Reference] = TTLCache(KEPT, IDLE_SECONDS)

    def put(self, reference: Reference, name: str) -> dict[str, Any]:
        """What the editor shows of it."""
        ball = mirror_picture(self._read(reference).envmap, BALL_SIDE).convert("RGB")
        token = secrets.token_urlsafe()
        with self._lock:
            self._kept[token] = reference
        return {"token": token, "name": reference.text or name, "ball": jpeg_url(ball)}

    def __getitem__(self, token: str) -> Reference:
        try:
            with self._lock:
                reference = self._kept[token] = self._kept[token]  # restarts its clock
            self._read(reference)
        except (KeyError, OSError):
            raise ValueError("This reference has expired. Choose it again to go on.") from None
        return reference
