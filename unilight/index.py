"""A folder's embedded files, kept up to date and searched by light."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from tqdm import tqdm

from unilight import store
from unilight.embedding import Embedding
from unilight.modalities import MODALITIES, Modality
from unilight.model import UniLight
from unilight.scanning import files_in, read_file
from unilight.sphere import turned

INDEX_NAME = ".unilight-index"
TURNS = 24  # of each panorama; scores between them are interpolated
FILES_PER_WRITE = 16


@dataclass(frozen=True)
class Match:
    path: Path
    modality: Modality
    score: float  # the cosine to the query
    rotation_degrees: int | None  # for a panorama: how far to turn right from its centre


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def _best_turn(scores: Tensor) -> tuple[Tensor, Tensor]:
    """The peak of the parabola through each row's best score and its neighbours, and its place."""
    best = scores.argmax(1, keepdim=True)
    before, peak, after = scores.gather(1, (best + torch.arange(-1, 2)) % TURNS).T
    shift = (after - before) / (2 * (2 * peak - before - after) + 1e-9)
    return (peak + shift * (after - before) / 4).clamp(max=1), (best[:, 0] + shift) * 360 / TURNS


def _at_every_turn(vectors: bytes, length: int) -> bytes:
    """An index may hold a panorama at half as many turns, and the rest are then interpolated."""
    if len(vectors) != TURNS * length:  # at two bytes a value
        return vectors
    turns = np.frombuffer(vectors, np.float16).reshape(-1, length).astype(np.float32)
    waves = np.fft.rfft(turns, axis=0)
    waves[-1] /= 2  # the highest frequency now has a mirror image
    return (2 * np.fft.irfft(waves, TURNS, axis=0)).astype(np.float16).tobytes()


class Index:
    """Made by `Index.build` or `Index.open`. It never changes, so threads may share it.

    `embedded` counts the files that the call read, and `problems` says which it could not.
    """

    def __init__(self, file: Path, model: UniLight, scan: bool, progress: bool) -> None:
        self.file, self._model, self._basis = file, model, model.encoder.search_basis()
        self.problems: list[str] = []
        self.embedded = 0
        self.folder = store.folder_of(file)
        rows = {row.path: row for row in store.read(file)}
        if scan:
            due = self._scanned(rows)
        else:
            due = [key for key, row in rows.items() if row.weights != model.digest]
        with tqdm(
            total=len(due), desc="indexing", unit="file", disable=not (progress and due)
        ) as bar:
            for start in range(0, len(due), FILES_PER_WRITE):
                keys = due[start : start + FILES_PER_WRITE]
                new = self._embed(keys)
                # What `open` cannot read may be on a drive that is unplugged, so its row stays.
                store.write(file, new, gone=keys if scan else ())
                for key in keys:
                    rows.pop(key, None)
                rows |= {row.path: row for row in new}
                self.embedded += len(new)
                bar.update(len(keys))
        self._shelves = self._shelved([*rows.values()])

    @classmethod
    def build(
        cls,
        folder: str | os.PathLike[str],
        model: UniLight,
        *,
        file: str | os.PathLike[str] | None = None,
        progress: bool = False,
    ) -> Index:
        """Embed what is new or changed in `folder`, and forget what has left it."""
        folder = Path(folder)
        if not folder.is_dir():
            raise NotADirectoryError(f"there is no folder {folder}")
        target = Path(file) if file else folder / INDEX_NAME
        store.create(target, folder)
        if (indexed := store.folder_of(target)) != folder.resolve():
            raise ValueError(f"{target} is the index of another folder, {indexed}")
        return cls(target, model, True, progress)

    @classmethod
    def open(
        cls, place: str | os.PathLike[str], model: UniLight, *, progress: bool = False
    ) -> Index:
        """An indexed folder or an index file. Files that other weights embedded are read again."""
        file = Path(place, INDEX_NAME) if Path(place).is_dir() else Path(place)
        if not file.is_file():
            raise FileNotFoundError(f"there is no index at {place}: run `unilight index` first")
        return cls(file, model, False, progress)

    def _scanned(self, rows: dict[bytes, store.Row]) -> list[bytes]:
        """The files to embed. Those that have gone leave `rows` and the index."""
        closed: list[OSError] = []
        paths = {
            os.fsencode(path.relative_to(self.folder).as_posix()): path
            for path in files_in(self.folder, closed.append)
        }
        self.problems += [f"cannot read {error.filename}: {error.strerror}" for error in closed]
        gone = [
            key
            for key in rows.keys() - paths.keys()
            if not any(self._path(key).is_relative_to(error.filename) for error in closed)
        ]
        if gone:
            store.write(self.file, (), gone)
        for key in gone:
            del rows[key]
        return [
            key
            for key, path in paths.items()
            if not (key in rows and path.exists())
            or (rows[key].stamp, rows[key].weights) != (_stamp(path), self._model.digest)
        ]

    def _path(self, key: bytes) -> Path:
        return self.folder / os.fsdecode(key)

    def _vectors(self, tokens: Tensor) -> Tensor:
        return F.normalize((tokens @ self._basis).flatten(1))

    def _embed(self, keys: Sequence[bytes]) -> list[store.Row]:
        groups: dict[tuple[Modality, bool], list[tuple[bytes, str, Any]]] = defaultdict(list)
        for key in keys:
            path = self._path(key)
            try:
                stamp, (modality, content) = _stamp(path), read_file(path)
                if isinstance(content, str):
                    self._model.tokens(modality, [content])  # it may have too many word pieces
                    groups[modality, True].append((key, stamp, [content]))
                else:
                    picture = self._model.picture(modality, content)
                    count = TURNS if modality == "envmap" else 1
                    turns = [turned(picture, 360 / TURNS * turn)[0] for turn in range(count)]
                    groups[modality, content.is_hdr].append((key, stamp, turns))
            except (OSError, ValueError) as error:
                named = str(path) in str(error)
                self.problems.append(str(error) if named else f"cannot read {path}: {error}")
        rows = []
        for (modality, is_hdr), files in groups.items():
            given = [each for _, _, turns in files for each in turns]
            tokens = self._model.tokens(
                modality, given if modality == "text" else torch.stack(given), is_hdr
            )
            vectors = self._vectors(tokens).half().view(len(files), -1).numpy()
            rows += [
                store.Row(key, stamp, self._model.digest, modality, vector.tobytes())
                for (key, stamp, _), vector in zip(files, vectors, strict=True)
            ]
        return rows

    def _shelved(self, rows: list[store.Row]) -> dict[Modality, tuple[list[bytes], Tensor]]:
        """Each modality's paths, and its vectors as files x turns x length."""
        shelves, length = {}, self._model.encoder.config.tokens * self._basis.shape[1]
        for modality in MODALITIES:
            own = sorted(row for row in rows if row.modality == modality)
            if modality == "envmap":
                own = [row._replace(vectors=_at_every_turn(row.vectors, length)) for row in own]
            shape = (len(own), TURNS if modality == "envmap" else 1, length)
            if any(len(row.vectors) != 2 * shape[1] * length for row in own):
                raise store.damaged(self.file, "a vector has the wrong length")
            if own:
                data = np.frombuffer(bytearray().join(row.vectors for row in own), np.float16)
                shelves[modality] = [row.path for row in own], torch.from_numpy(data).view(shape)
        return shelves

    @property
    def counts(self) -> dict[Modality, int]:
        return {modality: len(paths) for modality, (paths, _) in self._shelves.items()}

    def search(
        self, light: Embedding, modality: Modality | None = None, count: int = 10
    ) -> list[Match]:
        """The files most like `light`, best first, of one modality or of any."""
        if modality not in (None, *MODALITIES):
            raise ValueError(f"modality = {modality!r}: use one of {', '.join(MODALITIES)}")
        if count < 1:
            raise ValueError(f"count = {count}: it must be at least 1")
        query, matches = self._vectors(torch.from_numpy(light.tokens)[None]).half(), []
        for name, (paths, vectors) in self._shelves.items():
            if modality not in (None, name):
                continue
            every = F.linear(query, vectors.flatten(0, 1)).view(len(paths), -1).float()
            if not (every.abs() < 1.01).all():
                raise store.damaged(self.file, "a vector is not of unit length")
            scores, degrees = _best_turn(every) if name == "envmap" else (every[:, 0], None)
            for score, row in zip(*scores.topk(min(count, len(paths))), strict=True):
                turn = None if degrees is None else (round(float(degrees[row])) + 180) % 360 - 180
                matches.append(
                    Match(self._path(paths[row]), name, min(round(float(score), 3), 1), turn)
                )
        return sorted(matches, key=lambda match: -match.score)[:count]
