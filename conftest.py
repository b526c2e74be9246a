"""Fixtures that the tests and the benchmarks share."""

import shutil

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def relighter():
    from relight import Relighter

    return Relighter.load()


@pytest.fixture(scope="session")
def model():
    from unilight import UniLight

    return UniLight.load()


@pytest.fixture(scope="session")
def demo_url(relighter):
    from demo.app import launch

    app = launch(relighter, prevent_thread_lock=True, quiet=True)
    yield app.local_url
    app.close()


@pytest.fixture
def page(demo_url):
    """The demo in Chromium with its first example lit. An error in its scripts fails the test."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, errors = browser.new_page(viewport={"width": 1280, "height": 800}), []
        page.on("pageerror", lambda error: errors.append(error))
        page.set_default_timeout(30_000)
        page.goto(demo_url)
        page.wait_for_selector("#stage[data-settled=true]")
        yield page
        browser.close()
    assert not errors
