"""Cycles, in a process of its own, since Blender's module is built for one Python version only.

RELIGHT_BLENDER_PYTHON names the interpreter that has it.
"""

import os
import pickle
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from bench.render.spec import Camera, Fixture, Lamp, Part, Sky

ROOT = Path(__file__).parents[2]
DEFAULT_PYTHON = (
    ROOT / ".venv-blender" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
)


@cache
def _blender() -> subprocess.Popen[bytes]:
    """It ends when this process does."""
    python = os.environ.get("RELIGHT_BLENDER_PYTHON", DEFAULT_PYTHON)
    command, pipe = [python, "-m", "bench.render.serve"], subprocess.PIPE
    try:
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=ROOT)
    except FileNotFoundError:
        raise FileNotFoundError(
            f"there is no {python}: set Blender up as the README says"
        ) from None


class Studio:
    """One loaded scene, which replaces any earlier one."""

    def __init__(
        self, assets: Path, scratch: Path, samples: int, threads: int = 1, denoise: bool = True
    ) -> None:
        process = _blender()
        assert process.stdin and process.stdout
        self._requests, self._replies = process.stdin, process.stdout
        self._pickler = pickle.Pickler(self._requests)
        self._call(None)
        # One pickler for the whole scene, so that a fixture sent twice arrives as one object.
        self._pickler = pickle.Pickler(self._requests)
        self._call("__init__", assets.resolve(), scratch.resolve(), samples, threads, denoise)

    def _call(self, method: str | None, *arguments: object) -> Any:
        self._pickler.dump(method and (method, arguments))
        self._requests.flush()
        try:
            result, fault = pickle.load(self._replies)
        except EOFError:
            raise RuntimeError("Blender has stopped: its own message is above") from None
        if fault:
            raise RuntimeError(f"Blender failed:\n{fault}")
        return result

    def add(self, parts: tuple[Part, ...]) -> None:
        self._call("add", parts)

    def install(self, fixtures: tuple[Fixture, ...]) -> None:
        self._call("install", fixtures)

    def hang(self, *lamps: Lamp | None) -> None:
        """Put lamps in place together, which is quicker than one at a time."""
        self._call("hang", *lamps)

    def shoot(
        self,
        camera: Camera,
        sky: Sky | None = None,
        lamp: Lamp | Fixture | None = None,
        lobes: bool = False,
    ) -> dict[str, np.ndarray]:
        """The passes of one picture by Blender's names, with the diffuse and glossy if `lobes`."""
        return dict(self._call("shoot", camera, sky, lamp, lobes))
