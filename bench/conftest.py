import pytest
import skimage.data
from PIL import Image

from bench import pace


def pytest_addoption(parser):
    parser.addoption("--record-speed", action="store_true", help="make these times the record")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Every benchmark is also held to its recorded multiple of the reference workload."""
    if not (benchmark := item.funcargs.get("benchmark")):
        return (yield)
    before = pace.reference_seconds()
    result = yield
    ratio = benchmark.stats["median"] / ((before + pace.reference_seconds()) / 2)
    benchmark.extra_info["times_the_workload"] = round(ratio, 2)
    if item.config.getoption("--record-speed"):
        pace.record(item.name, ratio)
    pace.check(ratio, pace.recorded()[item.name])
    return result


@pytest.fixture
def photo(tmp_path):
    def saved(width, height):
        path = tmp_path / f"{width}.jpg"
        Image.fromarray(skimage.data.coffee()).resize((width, height)).save(path, quality=92)
        return path

    return saved
