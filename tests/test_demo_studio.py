"""Studio lights, saved edits and downloads in the demo, driven in Chromium."""

import base64
import json

import av
import numpy as np
import pytest
import skimage.data
from PIL import ExifTags, Image
from test_demo import shown

from demo.gallery import EXAMPLES
from demo.vault import Vault
from relight import Edit


def downloaded(page, selector, path):
    with page.expect_download(timeout=120_000) as download:
        page.click(selector)
    download.value.save_as(path)
    return path


def test_every_studio_control_changes_the_picture(page):
    steps = [
        ("kind", "spot"),
        ("cone", "25"),
        ("feather", "1"),
        ("kind", "softbox"),
        ("width", "3"),
        ("height", "0.5"),
        ("kind", "sun"),
        ("only", "background"),
        ("only", "subject"),
        ("kind", "negative"),
        ("kind", "spot"),
    ]
    for name, value in steps:
        before = shown(page)
        (page.select_option if name in ("kind", "only") else page.fill)(
            f"#lights [name={name}]", value
        )
        assert not np.array_equal(shown(page), before), name
    for act in (lambda: page.press("#target", "ArrowLeft"), lambda: page.fill("#exposure", "1")):
        before = shown(page)
        act()
        assert not np.array_equal(shown(page), before)


def test_a_saved_edit_gives_the_same_picture_in_python_and_reloads(page, relighter, tmp_path):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "SOMEWHERE"
    Image.fromarray(skimage.data.rocket()).save(tmp_path / "like.jpg", exif=exif)
    page.click("#examples [data-name=Room]")
    page.wait_for_selector("#message:has-text('lamps')")
    page.set_input_files("#reference-file", tmp_path / "like.jpg")
    page.wait_for_selector("#reference")
    page.click("#add")
    page.select_option("#lights [name=kind]", "spot")
    page.fill("#lamps .lamp:first-child [name=level]", "0.4")
    page.click("summary")
    page.fill("[name=steps]", "2")
    before = shown(page)
    page.select_option("#format", "png")
    picture = Image.open(downloaded(page, "#download", tmp_path / "out.png"))
    saved = downloaded(page, "#save-edit", tmp_path / "edit.json")
    again = relighter.open(EXAMPLES["Room"].photo).render(Edit.load(saved)).to_pil()
    np.testing.assert_array_equal(picture, again)
    embedded = json.loads(saved.read_text())["reference"]["image"].partition(",")[2]
    assert b"SOMEWHERE" not in base64.b64decode(embedded)

    page.click("#reset")
    shown(page)
    page.set_input_files("#edit-file", saved)
    page.wait_for_selector("#reference")
    np.testing.assert_array_equal(shown(page), before)

    (tmp_path / "path.json").write_text(
        json.dumps({"reference": {"image": str(tmp_path / "like.jpg")}})
    )
    page.set_input_files("#edit-file", tmp_path / "path.json")
    page.wait_for_selector("#message.error:has-text('path.json: reference.image: it names a file')")


def test_layers_and_a_film_download(page, tmp_path):
    page.select_option("#format", "layers")
    assert b"light1.R" in downloaded(page, "#download", tmp_path / "a.exr").read_bytes()
    with av.open(str(downloaded(page, "#films [data-format=mp4]", tmp_path / "a.mp4"))) as film:
        assert film.streams.video[0].frames == 48


def test_an_expired_photo_comes_back_with_its_edit(page, portrait, tmp_path, monkeypatch):
    tokens, put = [], Vault.put
    monkeypatch.setattr(
        Vault, "put", lambda *given: tokens.append((given[0], put(*given))) or tokens[-1][1]
    )
    Image.fromarray(portrait).save(tmp_path / "é.TIFF")
    page.set_input_files("#file", tmp_path / "é.TIFF")
    page.wait_for_selector("#message:has-text('Click the photo')")
    page.click("#presets >> text=Split")
    before = shown(page)
    Vault.drop(*tokens[0])
    page.fill("#exposure", "1")
    assert shown(page).mean() > 1.1 * before.mean() and len(tokens) == 2


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_phone_fits_the_page_and_drags_by_touch(page, demo_url, theme):
    size = {"width": 375, "height": 740}
    phone = page.context.browser.new_page(
        viewport=size, has_touch=True, is_mobile=True, color_scheme=theme
    )
    phone.goto(demo_url)
    before, box = shown(phone), phone.locator("#handles button").bounding_box()
    finger = phone.context.new_cdp_session(phone)
    start = {"x": box["x"] + 20, "y": box["y"] + 20}
    for kind, points in (("Start", [start]), ("Move", [start | {"x": 300}]), ("End", [])):
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    phone.wait_for_selector("#undo:enabled")
    assert np.abs(shown(phone) - before).mean() > 5
    assert phone.evaluate("document.documentElement.scrollWidth") <= size["width"]
    phone.locator("#films").scroll_into_view_if_needed()
    assert phone.locator("#stage").bounding_box()["y"] >= 0  # the photo stays in sight
