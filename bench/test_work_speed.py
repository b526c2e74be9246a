"""Whole jobs, in seconds and megabytes: large photos, layers, films and cold commands."""

import json
import subprocess
import sys

import pytest
from PIL import Image

from relight import Edit, Light

KEY = Edit(ambient=0.4, lights=[Light(position=(-1, 0.6, 1))])
# The process reports its own peak: a parent's rusage would count the memory it forked with.
RELIGHT_EACH = """
import json, sys, time
from relight import Edit, Light, Relighter
relighter, edit = Relighter.load(), Edit(ambient=0.4, lights=[Light(position=(-1, 0.6, 1))])
for path in sys.argv[1:]:
    start = time.perf_counter()
    relighter.open(path).render(edit).save(path + ".jpg")
    peak = open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]
    print(json.dumps([time.perf_counter() - start, int(peak) // 1000]))
"""


def test_time_and_memory_grow_no_faster_than_the_pixels(photo, benchmark):
    sizes = {"warm-up": (768, 576), 6: (3000, 2000), 24: (6000, 4000), 100: (12240, 8160)}
    command = [sys.executable, "-c", RELIGHT_EACH, *(photo(*size) for size in sizes.values())]
    lines = benchmark.pedantic(subprocess.check_output, (command,)).splitlines()
    costs = dict(zip(sizes, map(json.loads, lines), strict=True))
    benchmark.extra_info["seconds_and_peak_mb"] = costs
    assert costs[24][0] < 6 and costs[24][1] < 2000
    for small, large in ((6, 24), (24, 100)):
        assert all(b / a < large / small for a, b in zip(costs[small], costs[large], strict=True))


def test_layers(relighter, photo, tmp_path, benchmark):
    scene = relighter.open(photo(3000, 2000))
    benchmark.pedantic(scene.save_layers, (KEY, tmp_path / "layers.exr"))
    assert benchmark.stats["median"] < 10


def test_sweep(relighter, photo, tmp_path, benchmark):
    scene = relighter.open(photo(768, 576))
    benchmark.pedantic(scene.save_sweep, (KEY, tmp_path / "film.mp4"))
    assert benchmark.stats["median"] < 15


def command(*arguments):
    code = [sys.executable, "-c", "from relight.cli import main; main()", *arguments]
    subprocess.run(code, check=True, capture_output=True)


@pytest.fixture
def compiled(monkeypatch, tmp_path_factory):
    """As after an ordinary install, which compiles the libraries' bytecode."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))


def test_help(compiled, benchmark):
    benchmark.pedantic(command, ("apply", "--help"), rounds=5, warmup_rounds=1)
    assert benchmark.stats["median"] < 0.3


def test_cold_command(compiled, photo, tmp_path, benchmark):
    line = (
        "apply",
        photo(768, 576),
        "--light",
        "-1,0.6,1",
        "--overwrite",
        "-o",
        tmp_path / "a.jpg",
    )
    benchmark.pedantic(command, line, warmup_rounds=1)
    assert Image.open(tmp_path / "a.jpg").size == (768, 576)
    assert benchmark.stats["median"] < 10
