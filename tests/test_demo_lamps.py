"""The demo's lamp controls, driven in Chromium."""

import numpy as np
from PIL import Image
from test_demo import shown, spot

from demo.gallery import EXAMPLES
from demo.service import Service
from demo.shelf import Shelf

ROOM = EXAMPLES["Room"]
LIT, UNLIT = (np.asarray(Image.open(path)) for path in ROOM.masks[:2])
LAMP = "#lamps .lamp:last-child"


def open_room_as_upload(page):
    page.set_input_files("#file", ROOM.photo)
    page.wait_for_selector("#message:has-text('ringed lamp')")
    return shown(page)


def stroke(page, mask):
    rows, columns = np.nonzero(mask)
    v, (low, high) = rows.mean() / mask.shape[0], np.quantile(columns, [0.1, 0.9]) / mask.shape[1]
    with page.expect_response("**/component_server/**"):
        page.wait_for_selector("#sheet")
        page.mouse.move(*spot(page, low, v))
        page.mouse.down()
        page.mouse.move(*spot(page, high, v), steps=3)
        page.mouse.up()


def test_a_suggested_lamp_is_masked_by_a_click_and_switches_off(page):
    photo = open_room_as_upload(page)
    page.locator("#spots .spot").first.click()
    page.locator(f"{LAMP} [name=on]").uncheck(timeout=180_000)  # SAM may have to download
    off = shown(page)
    assert off[LIT].mean() < 0.5 * photo[LIT].mean() and off[~LIT].mean() < 0.9 * photo[~LIT].mean()
    page.click("#undo")
    np.testing.assert_array_equal(shown(page), photo)


def test_the_example_rooms_controls_all_combine(page):
    page.click("#examples [data-name=Room]")
    page.wait_for_selector("#message:has-text('lamps')")
    lit, unlit = "#lamps .lamp:nth-child(1)", "#lamps .lamp:nth-child(2)"
    assert page.is_checked(f"{lit} [name=on]") and not page.is_checked(f"{unlit} [name=on]")
    photo = shown(page)
    page.click("#presets >> text=Candle")
    changes = {"#ambient": "0.7", "#warmth": "9000", "#tint": "#80ff80", "#softness": "1"}
    changes |= {f"{lit} [name=level]": "0.4", f"{lit} [name=picker]": "#ff4040"}
    changes |= {f"{unlit} [name=level]": "0.8", f"{unlit} [name=kelvin]": "9000"}
    for selector, value in changes.items():
        before = shown(page)
        page.fill(selector, value)
        assert not np.array_equal(shown(page), before), selector
    for selector in (f"{lit} [name=own]", f"{unlit} [name=lit]"):
        before = shown(page)
        page.click(selector)
        assert not np.array_equal(shown(page), before), selector
    page.click("#reset")
    np.testing.assert_array_equal(shown(page), photo)


def test_masks_are_uploaded_painted_and_erased(page, tmp_path):
    photo = open_room_as_upload(page)
    for size, fault in (((80, 60), "empty"), ((60, 60), "aspect")):
        Image.new("L", size, 255 * (fault == "aspect")).save(tmp_path / "bad.png")
        page.set_input_files("#mask", tmp_path / "bad.png")
        page.wait_for_selector(f"#message.error:has-text('{fault}')")
    page.set_input_files("#mask", ROOM.masks[0])
    page.uncheck(f"{LAMP} [name=on]")
    whole = shown(page)
    page.click(f"{LAMP} [name=eraser]")
    before = page.get_attribute("#after", "src")
    stroke(page, LIT)
    page.wait_for_function("(before) => after.getAttribute('src') !== before", arg=before)
    assert whole[LIT].mean() < 0.5 * photo[LIT].mean()

    page.click(f"{LAMP} [name=delete]")
    page.click("#paint")
    stroke(page, UNLIT)
    page.check(f"{LAMP} [name=on]")
    assert shown(page)[UNLIT].mean() > 1.3 * photo[UNLIT].mean()


def test_a_mask_is_never_a_path_on_the_server(relighter):
    calls = {
        call.__name__: call for call in Service(relighter, Shelf(relighter.references)).calls()
    }
    path = str(ROOM.masks[0])
    lamp = {"mask": path, "lit": True, "on": False}
    assert "error" in calls["preview"]({"token": "Room", "controls": {"lamps": [lamp]}})
    assert "error" in calls["read_mask"]({"token": "Room", "mask": path})
    assert "not an uploaded" in calls["read_mask"]({"token": "Room", "path": path})["error"]
