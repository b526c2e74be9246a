"""Masks as people save them, and edit files that hold them."""

import json

import numpy as np
import pytest
from PIL import Image

from relight import Edit, Fixture
from relight.edit import explain
from relight.mask import Mask

LAMP = np.zeros((60, 80), bool)
LAMP[10:20, 30:50] = True
GREY = Image.fromarray(LAMP).convert("L")
CUT_OUT = Image.merge("RGBA", [Image.new("L", GREY.size)] * 3 + [GREY])  # black on transparent
RED = Image.merge("RGB", [GREY, *[Image.new("L", GREY.size)] * 2])


@pytest.mark.parametrize(
    "image",
    [
        *(GREY.convert(mode) for mode in ("1", "L", "P", "RGB", "RGBA", "LA")),
        CUT_OUT,
        RED,
        Image.fromarray(LAMP.astype(np.uint8)),
        Image.fromarray(LAMP.astype(np.uint16) * 65535),
    ],
    ids=lambda image: image.mode,
)
def test_every_kind_of_mask_reads_the_same(tmp_path, image):
    image.save(tmp_path / "mask.png")
    assert Mask.read(tmp_path / "mask.png") == Mask.read(image) == Mask.read(LAMP)


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float64])
def test_arrays_read_the_same(dtype):
    assert Mask.read(LAMP.astype(dtype)) == Mask.read(LAMP)


def test_any_size_of_the_photos_aspect_fits():
    large = Mask.read(GREY.resize((4000, 3000), Image.NEAREST))
    large.check_fits(300, 400)
    np.testing.assert_allclose(large.coverage(60, 80), LAMP, atol=0.05)
    speck = np.zeros((3000, 4000), bool)
    speck[5, 5] = True
    assert Mask.read(speck).coverage(12, 16)[0, 0] == 1


def test_bad_masks_are_named(scene):
    with pytest.raises(ValueError) as caught:
        Fixture(mask=np.zeros((60, 80)))
    assert explain(caught.value).startswith("mask: the mask is empty")
    with pytest.raises(ValueError, match="aspect is 1.33:1, but the photo's is 1.03:1"):
        scene.render(Edit(fixtures=[Fixture(mask=LAMP)]))
    with pytest.raises(ValueError, match="white on black"):
        Mask.read(~LAMP).check_fits(60, 80)


def test_an_edit_file_holds_its_masks(tmp_path):
    edit = Edit(softness=0.5, fixtures=[Fixture(mask=LAMP, change=-0.5, color="red", lit=True)])
    edit.save(tmp_path / "edit.json")
    assert Edit.load(tmp_path / "edit.json") == edit == Edit(**edit.model_dump())


def test_a_path_in_an_edit_file_starts_from_its_folder(tmp_path):
    GREY.save(tmp_path / "lamp.png")
    (tmp_path / "edit.json").write_text(json.dumps({"fixtures": [{"mask": "lamp.png"}]}))
    assert Edit.load(tmp_path / "edit.json") == Edit(fixtures=[Fixture(mask=LAMP)])
