"""Times as multiples of one small workload's, so that a record holds on another machine."""

import io
import json
import statistics
import timeit
from pathlib import Path

import torch
import torch.nn.functional as F
from PIL import Image

RECORD = Path(__file__).with_name("results") / "speed.json"
TOLERANCE = 1.6  # wide enough for a busy machine, and short of a doubling


def _workload() -> None:
    """A little of all that an edit does: convolutions, products, pixel arithmetic and coding."""
    planes = torch.rand(1, 32, 96, 128)
    tokens = F.conv2d(planes, torch.rand(32, 32, 3, 3), padding=1).view(-1, 384)
    F.silu(tokens @ torch.rand(384, 384))
    picture = F.interpolate(planes[:, :3], (576, 768), mode="bilinear").add(1).log()
    codes = (255 * picture[0]).byte().permute(1, 2, 0).contiguous().numpy()
    Image.fromarray(codes).save(io.BytesIO(), "JPEG")


def reference_seconds() -> float:
    """On one thread, so that more cores can only make a feature look quicker."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        return statistics.median(timeit.repeat(_workload, number=1, repeat=9))
    finally:
        torch.set_num_threads(threads)


def recorded() -> dict[str, float]:
    return dict(json.loads(RECORD.read_text()))


def record(name: str, ratio: float) -> None:
    ratios = recorded() | {name: round(ratio, 2)}
    RECORD.write_text(json.dumps(ratios, indent=2, sort_keys=True) + "\n")


def check(ratio: float, usual: float) -> None:
    if ratio > TOLERANCE * usual:
        raise AssertionError(f"this took {ratio / usual:.1f} times as long as recorded")
