"""References and the map tab, driven in Chromium."""

import numpy as np
from playwright.sync_api import expect
from test_demo import shown

from demo.finder import GALLERY
from demo.service import Service
from demo.shelf import Shelf
from unilight.images import read_photo


def test_words_relight_turn_and_become_handles(page, tmp_path):
    page.fill("#words", "<b>hard</b> sun from the left")
    page.keyboard.press("Enter")
    expect(page.locator("#reference strong")).to_have_text(
        "<b>hard</b> sun from the left", timeout=60_000
    )
    expect(page.locator("#handles button")).to_have_count(0)
    left = shown(page)
    page.fill("#reference [name=rotation]", "180")
    right = shown(page)
    assert np.abs(right - left).mean() > 5
    page.click("text=Make editable")
    expect(page.locator("#reference")).to_be_hidden()
    assert page.locator("#handles button").count() > 0
    assert np.abs(shown(page) - right).mean() < np.abs(left - right).mean()
    page.click("#undo")
    np.testing.assert_array_equal(shown(page), right)

    (tmp_path / "bad.exr").write_text("not a picture")
    page.set_input_files("#reference-file", tmp_path / "bad.exr")
    expect(page.locator("#message.error")).to_contain_text("cannot read bad.exr")
    page.set_input_files("#reference-file", GALLERY / "envmap/03.exr")
    expect(page.locator("#reference strong")).to_have_text("03.exr")


def test_a_search_result_lights_the_photo(page):
    before = shown(page)
    page.get_by_role("tab", name="Search by light").click()
    expect(page.locator("#matches img")).to_have_count(12, timeout=60_000)
    name = page.locator("#matches .caption-label").nth(2).inner_text().split()[-1]
    page.locator("#matches img").nth(2).click()
    page.wait_for_function(
        "n => document.querySelector('#choice :is(input, textarea)').value.includes(n)", arg=name
    )
    page.click("#borrow")
    expect(page.locator("#reference strong")).to_have_text(name, timeout=30_000)
    assert np.abs(shown(page) - before).mean() > 3


def test_a_map_is_shown_and_downloads(page):
    page.get_by_role("tab", name="Make an HDR map").click()
    expect(page.locator("#map img")).to_be_visible(timeout=60_000)
    with page.expect_download() as download:
        page.click("text=Download HDR")
    pixels = read_photo(download.value.path()).pixels
    assert pixels.shape == (512, 1024, 3) and pixels.max() > 4


def test_a_reference_is_never_a_servers_file(relighter):
    calls = {
        call.__name__: call for call in Service(relighter, Shelf(relighter.references)).calls()
    }
    path = str(GALLERY / "envmap/03.exr")
    assert "not an uploaded" in calls["open_reference"]({"path": path})["error"]
    request = {"token": "Room", "controls": {"reference": {"token": path, "envmap": path}}}
    assert "expired" in calls["preview"](request)["error"]
