"""Users' on and off pairs, for scoring and for training."""

import json
import shutil

import numpy as np
import OpenEXR
import pytest
import tifffile
import torch
from PIL import Image

from bench import own
from bench.evaluate.pairs import displayed, score_pairs
from bench.perceptual import Judge
from bench.train.batches import Views
from bench.train.cases import Reader, flow_losses
from bench.train.geometry_losses import truth
from bench.train.lamp_cases import lamp_cases
from bench.train.light_cases import light_cases
from bench.train.photograph import exposed, photographed, with_skin
from demo.gallery import EXAMPLES
from relight import Edit, Fixture
from unilight import tone

ROOM = EXAMPLES["Room"]
DNG_TAGS = [
    (33421, "H", 2, (2, 2)),
    (33422, "B", 4, (0, 1, 1, 2)),
    (50706, "B", 4, (1, 4, 0, 0)),
    (50717, "H", 1, 16383),
    (50728, "2I", 3, (1, 1) * 3),
]


@pytest.fixture(scope="module")
def made(relighter, tmp_path_factory):
    """A room, and our own picture of it with a lamp off."""
    folder = tmp_path_factory.mktemp("pair")
    scene = relighter.open(ROOM.photo)
    scene.render(Edit()).save(folder / "ON.PNG")
    scene.render(Edit(fixtures=[Fixture(mask=ROOM.masks[0], change=-1)])).save(folder / "off.png")
    shutil.copy(ROOM.masks[0], folder / "mask.png")
    return folder


@pytest.fixture
def pair(made, tmp_path):
    return shutil.copytree(made, tmp_path / "own/my room")


def test_raw_pairs_stay_linear_and_share_an_exposure(tmp_path):
    for name, value in (("on", 8000), ("off", 2000)):
        mosaic = np.full((64, 96), value, np.uint16)
        tifffile.imwrite(tmp_path / f"{name}.DNG", mosaic, photometric="cfa", extratags=DNG_TAGS)
        Image.new("RGB", (96, 64)).save(tmp_path / f"{name}.JPG")
    on, off = (float(each.median()) for each in displayed(tmp_path))
    assert [on, off] == pytest.approx(tone.reinhard(torch.tensor([0.25, 0.0625])).tolist(), 0.01)


def test_a_pair_is_scored_both_ways_beside_the_input(relighter, pair):
    report = score_pairs(relighter, Judge(None), [pair])
    assert report["pairs"] == 1
    assert report["ours"]["psnr"]["mean"] > report["input"]["psnr"]["mean"] + 5


def test_pairs_become_views_that_train(relighter, pair, tmp_path):
    notes = {"fov_degrees": 60, "light": {"position": [-0.5, 0.3, 0.5]}}
    (pair / "scene.json").write_text(json.dumps(notes), "utf-8-sig")
    width, height = Image.open(pair / "off.png").size
    Image.new("RGB", (width, height), "grey").save(pair / "albedo.png")
    maps = {"depth": {"Z": np.ones((height, width), np.float32)}}
    maps["normals"] = {"RGB": np.tile(np.float32([-0.6, 0, 0.8]), (height, width, 1))}
    for name, channels in maps.items():
        OpenEXR.File({}, channels).write(str(pair / f"{name}.exr"))
    own.convert(pair.parent, tmp_path / "views")

    torch.manual_seed(0)
    shapes, lamps, lights = (
        Views(torch.device("cpu"), tmp_path / "views" / name).draw(2)
        for name in ("shapes", "lamps", "lights")
    )
    assert shapes["normals"].mean((0, 2, 3)).tolist() == pytest.approx([-0.6, 0, 0.8], abs=0.01)
    assert truth(photographed(exposed(with_skin(shapes))))["relief"].abs().max() < 0.01
    assert lights["position"][0, 0].tolist() == pytest.approx([-0.5, 0.3, 0.5])
    read = Reader(relighter.backbone, relighter.decoder)
    for cases in (lamp_cases(read, lamps), light_cases(read, lights)):
        assert 0 < sum(flow_losses(relighter.pipeline.transformer, cases).values()) < 10


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda pair: (pair / "off.png").unlink(), "no picture named off"),
        (lambda pair: (pair / "mask.png").unlink(), "needs a mask"),
        (lambda pair: (pair / "scene.json").write_text('{"fov": 3}'), "scene.json"),
        (lambda pair: Image.new("RGB", (9, 9)).save(pair / "off.png"), "differ in size"),
        (lambda pair: Image.new("L", (9, 90), 255).save(pair / "mask.png"), "mask.png"),
        (
            lambda pair: Image.open(ROOM.photo).point(lambda x: x // 3).save(pair / "ON.PNG"),
            "one exposure",
        ),
    ],
)
def test_a_faulty_pair_is_named(relighter, pair, spoil, message):
    spoil(pair)
    with pytest.raises(ValueError, match=message) as raised:
        list(own.views_of(relighter, pair))
    assert "my room" in str(raised.value)
