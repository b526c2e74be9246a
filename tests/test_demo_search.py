"""The search tab, driven in Chromium."""

import re
import shutil

from PIL import Image
from playwright.sync_api import expect

from demo.finder import GALLERY, GALLERY_NAME, Finder, shown
from unilight import Index


def test_search_by_words_and_by_a_map(page, tmp_path):
    expect.set_options(timeout=60_000)
    page.get_by_role("tab", name="Search by light").click()
    bearing = page.locator("#bearing :is(input, textarea)")
    expect(page.locator("#matches img")).to_have_count(12)
    assert "left" in bearing.input_value()
    page.fill("#query :is(input, textarea)", "hard light from the right")
    page.keyboard.press("Enter")
    page.wait_for_function(
        "document.querySelector('#bearing :is(input, textarea)').value.includes('right')"
    )

    page.click("#wanted >> text=Text")
    expect(page.locator("#descriptions")).to_contain_text("right")
    page.click("#wanted >> text=Map")
    page.click("#query-kind >> text=Map")
    expect(bearing).to_have_value("Drop a file, or try an example.")
    page.set_input_files("#query-file input[type=file]", GALLERY / "envmap/03.exr")
    expect(page.locator("#matches .caption-label").first).to_have_text(
        re.compile(r"1.00 · [+-][0-6]° · 03.exr")
    )

    page.click("#query-kind >> text=Photo")
    expect(bearing).to_have_value("Drop a file, or try an example.")
    (tmp_path / "bad.jpg").write_text("not a picture")
    page.set_input_files("#query-file input[type=file]", tmp_path / "bad.jpg")
    expect(page.locator(".toast-body")).to_contain_text("cannot read bad.jpg")
    page.click("#query-example")
    expect(page.locator("#matches img")).to_have_count(12)


def test_a_users_index_comes_first_and_may_lose_files(model, tmp_path):
    shutil.copy(GALLERY / "image/00.jpg", tmp_path)
    finder = Finder(model, [Index.build(tmp_path, model)])
    assert finder.collections == [str(tmp_path), GALLERY_NAME]
    (match,) = finder.index(str(tmp_path)).search(model.embed(text="sun"))
    assert shown(match).size == Image.open(match.path).size
    match.path.unlink()
    assert shown(match) is None
