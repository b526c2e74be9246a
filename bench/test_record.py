"""The shipped weights and the recorded tables belong to the run in `dvc.lock`."""

import hashlib
from collections import defaultdict
from pathlib import Path

import yaml

from bench import bundle

ROOT = Path(__file__).parents[1]
LOCK = yaml.safe_load((ROOT / "dvc.lock").read_text())["stages"]
STAGES = {name: stage for name, stage in LOCK.items() if "@cpu" in name}


def hashes(*sides):
    found = defaultdict(set)
    for stage in STAGES.values():
        for entry in (entry for side in sides for entry in stage.get(side, [])):
            found[entry["path"]].add(entry["md5"])
    return found


def md5(file):
    return hashlib.md5(file.read_bytes()).hexdigest()


def test_every_stage_saw_the_same_code_and_data():
    assert not [path for path, seen in hashes("deps", "outs").items() if len(seen) > 1]


def test_the_run_made_the_shipped_weights():
    for name, source in (bundle.RELIGHT | bundle.UNILIGHT).items():
        assert hashes("deps")[f"data/cpu/{source}"] == {md5(bundle.SHIPPED[name])}


def test_the_run_made_every_recorded_table():
    recorded = {path: seen for path, seen in hashes("outs").items() if not path.startswith("data/")}
    assert len(recorded) > 20
    assert recorded == {path: {md5(ROOT / path)} for path in recorded}
