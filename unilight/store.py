"""The index file: an SQLite table with a row for each embedded file."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"UniL")
# Paths are bytes, since a name need not be valid Unicode. The folder is relative to this file.
_SCHEMA = (
    "CREATE TABLE folder (path BLOB NOT NULL)",
    "CREATE TABLE files (path BLOB PRIMARY KEY, stamp TEXT NOT NULL, weights TEXT NOT NULL,"
    " modality TEXT NOT NULL, vectors BLOB NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


class Row(NamedTuple):
    path: bytes  # within the folder, with forward slashes
    stamp: str  # the file's size and time when it was read
    weights: str  # the SHA-256 of the weights that embedded it
    modality: str
    vectors: bytes  # half floats: one unit vector, or one for each turn of a panorama


def damaged(file: Path, cause: object) -> ValueError:
    return ValueError(f"the index {file} is damaged ({cause}): delete it and index again")


@contextmanager
def _transaction(file: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(file, timeout=30)) as database, database:
            database.execute("BEGIN")
            yield database
    except sqlite3.OperationalError as error:
        raise OSError(f"cannot use the index {file}: {error}") from error
    except sqlite3.DatabaseError as error:
        raise damaged(file, error) from error


def create(file: Path, folder: Path) -> None:
    """Unless `file` holds something already."""
    if file.exists() and file.stat().st_size:
        return
    with _transaction(file) as database:
        for statement in _SCHEMA:
            database.execute(statement)
        relative = Path(os.path.relpath(folder.resolve(), file.resolve().parent)).as_posix()
        database.execute("INSERT INTO folder VALUES (?)", [os.fsencode(relative)])


def folder_of(file: Path) -> Path:
    """The indexed folder, if `file` is an index that this release can read."""
    with _transaction(file) as database:
        owner, version = (
            database.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "user_version")
        )
        if owner != APPLICATION_ID:
            raise ValueError(f"{file} is not a lighting index")
        if version > FORMAT_VERSION:
            raise ValueError(f"{file} has format version {version}: upgrade to open it")
        row = database.execute("SELECT path FROM folder").fetchone()
    if not row:
        raise damaged(file, "it names no folder")
    return (file.resolve().parent / os.fsdecode(row[0])).resolve()


def read(file: Path) -> list[Row]:
    with _transaction(file) as database:
        return [Row(*values) for values in database.execute("SELECT * FROM files")]


def write(file: Path, rows: Iterable[Row], gone: Iterable[bytes] = ()) -> None:
    """All of it or none."""
    with _transaction(file) as database:
        database.executemany("DELETE FROM files WHERE path = ?", ([path] for path in gone))
        database.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", rows)
