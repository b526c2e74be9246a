"""The demo, driven in Chromium."""

import base64
import io

import numpy as np
import skimage.data
from PIL import Image

from demo.service import Service
from demo.shelf import Shelf


def shown(page):
    page.wait_for_selector("#stage[data-settled=true][aria-busy=false]")
    data = base64.b64decode(page.get_attribute("#after", "src").partition(",")[2])
    return np.asarray(Image.open(io.BytesIO(data)), float)


def halves(picture):
    return np.array([half.mean() for half in np.array_split(picture, 2, axis=1)])


def spot(page, u, v):
    box = page.locator("#frame").bounding_box()
    return box["x"] + u * box["width"], box["y"] + v * box["height"]


def add_light(page, u, v):
    count = page.locator("#handles button").count()
    page.mouse.click(*spot(page, u, v))
    page.locator("#handles button").nth(count).wait_for()


def test_a_click_on_the_left_lights_the_left_and_a_drag_moves_it(page):
    lit = shown(page)
    page.click("#reset")
    assert np.abs(lit - shown(page)).mean() > 10  # it opened already lit

    page.click("#examples [data-name=Cat]")  # it fills the frame, so both halves are within reach
    shown(page)
    page.click("#reset")
    original = shown(page)
    page.fill("#ambient", "0")
    add_light(page, 0.12, 0.4)
    clicked = shown(page)
    left, right = halves(clicked) / halves(original)
    assert left > 1.3 * right

    page.mouse.down()
    page.mouse.move(*spot(page, 0.88, 0.4), steps=25)
    page.mouse.up()
    dragged = shown(page)
    left, right = halves(dragged) / halves(original)
    assert right > 1.3 * left

    # Switching off and on redraws from the final state, so a dropped last position would show.
    page.uncheck("#lights [name=on]")
    assert shown(page).max() == 0
    page.check("#lights [name=on]")
    np.testing.assert_array_equal(shown(page), dragged)
    for _ in range(3):
        page.click("#undo")
    np.testing.assert_array_equal(shown(page), clicked)


def test_every_control_changes_the_picture(page):
    page.click("summary")
    values = {"intensity": "1", "z": "0.8", "radius": "1", "kelvin": "2500", "picker": "#4080ff"}
    changes = {f"#lights [name={name}]": value for name, value in values.items()}
    changes |= {"#ambient": "0.6", "[name=guidance]": "2", "[name=steps]": "3", "[name=seed]": "5"}
    for selector, value in changes.items():
        before = shown(page)
        page.fill(selector, value)
        assert not np.array_equal(shown(page), before), selector

    page.click("#compare")
    assert page.is_visible("#before")


def test_presets_and_the_limit_of_eight_lights(page):
    page.click("#presets >> text=Neon")
    for index in range(6):
        add_light(page, 0.2 + 0.12 * index, 0.85)
    page.mouse.click(*spot(page, 0.5, 0.1))
    page.wait_for_selector("#message.error:has-text('8 lights')")
    page.locator("#lights [name=delete]").first.click()
    assert page.locator("#lights .light").count() == page.locator("#handles button").count() == 7


def test_upload_and_full_size_download(page, tmp_path):
    (tmp_path / "notes.jpg").write_text("not a picture")
    page.set_input_files("#file", tmp_path / "notes.jpg")
    page.wait_for_selector("#message.error:has-text('cannot read notes.jpg')")

    photo = Image.fromarray(skimage.data.coffee()).resize((1500, 1000))
    photo.save(tmp_path / "cup.png")
    page.set_input_files("#file", tmp_path / "cup.png")
    page.wait_for_selector("#message:has-text('Click the photo')")
    add_light(page, 0.3, 0.3)
    preview = shown(page)
    page.select_option("#format", "png")
    with page.expect_download() as download:
        page.click("#download")
    saved = Image.open(download.value.path())
    assert download.value.suggested_filename == "cup-relit.png" and saved.size == photo.size
    assert np.abs(np.asarray(saved.resize(preview.shape[1::-1])) - preview).mean() < 3


def test_only_uploads_open_and_unknown_photos_expire(relighter, portrait, tmp_path):
    calls = {
        call.__name__: call for call in Service(relighter, Shelf(relighter.references)).calls()
    }
    Image.fromarray(portrait).save(tmp_path / "private.png")
    assert (
        "not an uploaded" in calls["open_upload"]({"path": str(tmp_path / "private.png")})["error"]
    )
    assert "expired" in calls["preview"]({"token": "stale", "controls": {}})["error"]
