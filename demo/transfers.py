"""Files that come from a visitor, and files that go to one."""

import re
import secrets
import shutil
import weakref
from collections.abc import Callable
from pathlib import Path

from gradio.utils import get_upload_folder

from demo.limits import DOWNLOAD_BYTES, DOWNLOAD_SECONDS
from demo.vault import Vault
from unilight.errors import explain

SALT = re.compile(r"^[0-9a-f]{32}-")  # which the page puts before a name, so no upload is shared


def name_of(path: Path) -> str:
    """As its visitor knows it."""
    return SALT.sub("", path.name)


def uploaded[Read](where: str, read: Callable[[Path], Read]) -> Read:
    """What `read` makes of an uploaded file. One that the editor sent is then deleted."""
    path = Path(where).resolve()
    if not path.is_relative_to(Path(get_upload_folder()).resolve()) or not path.is_file():
        raise ValueError("That is not an uploaded file.")
    try:
        return read(path)
    except ValueError as error:
        raise ValueError(explain(error).replace(str(path), name_of(path))) from None
    finally:
        if SALT.match(path.name):
            path.unlink(missing_ok=True)


class _Download:
    """A file that Gradio serves for as long as this lives, at an address nobody can guess."""

    def __init__(self, name: str) -> None:
        self.path = Path(get_upload_folder(), secrets.token_hex(), name)
        self.path.parent.mkdir(parents=True, mode=0o700)
        weakref.finalize(self, shutil.rmtree, self.path.parent, ignore_errors=True)


class Downloads:
    def __init__(self) -> None:
        self._kept = Vault[_Download](
            "download", DOWNLOAD_BYTES, DOWNLOAD_SECONDS, lambda each: each.path.stat().st_size
        )

    def offer(self, name: str, write: Callable[[Path], None]) -> dict[str, str]:
        download = _Download(name)
        try:
            write(download.path)
        except ValueError as error:
            raise ValueError(explain(error).replace(str(download.path), name)) from None
        self._kept.put(download)
        return {"file": download.path.as_posix()}
