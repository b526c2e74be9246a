"""Limits, expiry, the assembled Space, and models that cannot be fetched."""

import http.client
import threading
import time
import weakref
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml
from gradio.utils import get_upload_folder

from demo import limits, space
from demo.service import Service
from demo.shelf import Shelf
from demo.transfers import Downloads, uploaded
from demo.vault import Expired, Vault
from unilight.hub import pretrained


def test_what_lies_unused_is_freed_though_nobody_calls():
    vault, thing = Vault("photo", 2, 0.2, lambda _: 1), threading.Event()
    token, alive = vault.put(thing), weakref.ref(thing)
    del thing
    time.sleep(0.6)
    assert alive() is None
    with pytest.raises(Expired):
        vault[token]


def test_uploads_and_downloads_leave_the_disk(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path))
    (upload := Path(get_upload_folder(), 32 * "a" + "-photo.jpg")).write_text("pixels")
    assert uploaded(str(upload), Path.read_text) == "pixels" and not upload.exists()
    monkeypatch.setattr("demo.transfers.DOWNLOAD_BYTES", 10)
    downloads = Downloads()
    first, second = (downloads.offer("a", lambda path: path.write_text(6 * "x")) for _ in "12")
    assert not Path(first["file"]).exists() and Path(second["file"]).exists()


def test_a_full_line_is_refused_at_once():
    workers, started, done = limits.Workers(1, 0), threading.Event(), threading.Event()
    threading.Thread(target=workers.run, args=(lambda: started.set() or done.wait(),)).start()
    started.wait()
    with pytest.raises(ValueError, match="busy"):
        workers.run(lambda: None)
    done.set()


def test_requests_past_a_limit_are_named(relighter):
    service = Service(relighter, Shelf(relighter.references))
    calls = {call.__name__: call for call in service.calls()}
    light = calls["add_light"]({"token": "Cat", "u": 0.5, "v": 0.5})
    for controls, named in (({"sampling": {"steps": 21}}, "20"), ({"lights": 9 * [light]}, "8")):
        assert named in calls["preview"]({"token": "Cat", "controls": controls})["error"]
    assert "1,000" in calls["open_reference"]({"text": "sun " * 999})["error"]
    assert (
        "format"
        in calls["export"]({"token": "Cat", "controls": {}, "format": "/../a.png"})["error"]
    )


@pytest.mark.parametrize(("route", "megabytes"), [("upload", 800), ("component_server", 17)])
def test_the_demo_is_on_loopback_and_refuses_a_long_body_unread(demo_url, route, megabytes):
    address = urlsplit(demo_url)
    assert address.hostname == "127.0.0.1"
    connection = http.client.HTTPConnection(address.netloc, timeout=10)
    headers = {
        "Content-Length": megabytes * 2**20,
        "Content-Type": "multipart/form-data; boundary=x",
    }
    connection.request("POST", f"/gradio_api/{route}", headers=headers)
    assert connection.getresponse().status == 413


def test_the_space_has_its_settings_code_and_weights(relighter, tmp_path):
    space.assemble(tmp_path)
    settings = yaml.safe_load((tmp_path / "README.md").read_text("utf-8").split("---")[1])
    assert settings["sdk"] == "gradio" and (tmp_path / settings["app_file"]).is_file()
    assert relighter.decoder.config.backbone in settings["models"]
    assert len(list(tmp_path.rglob("*.safetensors"))) == 4
    needs = (tmp_path / "requirements.txt").read_text()
    assert "pyvips" in needs and "bpy" not in needs
    with pytest.raises(SystemExit):
        space.assemble(tmp_path)


def test_a_model_is_fetched_only_if_absent_and_a_failure_says_what_to_do():
    asked = []
    assert pretrained(lambda name, **how: asked.append(how) or name, "a/b") == "a/b"
    assert asked == [{"local_files_only": True}]

    def absent(name, **_):
        raise OSError(name)

    with pytest.raises(OSError, match="hf download a/b"):
        pretrained(absent, "a/b")
