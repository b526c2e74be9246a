"""What every stage starts from: its profile's parameters and folders."""

import argparse
import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml


@dataclass(frozen=True)
class Stage:
    profile: str
    params: dict[str, Any]
    part: str | None = None
    scored: str = "weights"

    @classmethod
    def from_command_line(cls, description: str | None, parts: tuple[str, ...] = ()) -> Stage:
        settings = yaml.safe_load(Path("params.yaml").read_text())
        profiles = settings["profiles"]
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("profile", choices=list(profiles))
        if parts:
            parser.add_argument("part", choices=parts)
        arguments = parser.parse_args()
        part = getattr(arguments, "part", None)
        return cls(arguments.profile, profiles[arguments.profile], part, settings["scored"])

    @property
    def data(self) -> Path:
        return Path("data") / self.profile

    @property
    def weights(self) -> Path:
        """The folder of models to score."""
        return self.data / self.scored

    @property
    def results(self) -> Path:
        return Path("bench/results") / self.profile


def fingerprint(settings: object, *sources: Path) -> str:
    """A digest of settings and of the files, or folders' top-level files, that shape an output."""
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    for source in sources:
        for file in sorted(source.glob("*.*")) if source.is_dir() else [source]:
            digest.update(file.read_bytes())
    return digest.hexdigest()


def resume_or_clear(folder: Path, digest: str) -> None:
    """Keep a folder's unfinished work only if the same settings made it."""
    stamp = folder / "fingerprint.txt"
    if folder.exists() and not (stamp.exists() and stamp.read_text() == digest):
        shutil.rmtree(folder)
    folder.mkdir(parents=True, exist_ok=True)
    stamp.write_text(digest)
