"""Indexing and search, through Python and the command."""

import copy
import json
import os
import re
import shutil
import sqlite3
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image

from demo.finder import GALLERY, GALLERY_INDEX
from unilight import Index, UniLight, cli, poly_haven, store
from unilight.gamut import display_codes
from unilight.images import read_photo

MAP = GALLERY / "envmap/00.exr"


@pytest.fixture
def folder(tmp_path, portrait):
    folder = tmp_path / "lights"
    (folder / "sub").mkdir(parents=True)
    Image.fromarray(portrait).save(folder / "Ünï code.JPG")
    Image.fromarray(portrait[:150, :300]).save(folder / "sub/wide.png")
    shutil.copy(MAP, folder / "room.exr")
    (folder / "notes.txt").write_text("not a light")
    return folder


@pytest.fixture
def run(model, monkeypatch, capsys):
    monkeypatch.setattr(UniLight, "load", lambda *_: model)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["unilight", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code or 0, *capsys.readouterr()

    return run


def test_each_kind_of_file_is_told_apart_and_finds_itself(model, folder):
    whole = np.roll(read_photo(MAP).pixels, 100, 1)  # the denoiser leaves a seam at the edge
    Image.fromarray(display_codes(whole)).save(folder / "panorama.jpg")
    Image.fromarray(np.arange(64, dtype=np.uint8).reshape(8, 8)).save(folder / "a.irradiance.png")
    (folder / "a.light.txt").write_text("low sun from the left\r\n", "utf-16")
    index = Index.build(folder, model)
    assert index.counts == {"text": 1, "image": 2, "envmap": 2, "irradiance": 1}
    files = {"image": "sub/wide.png", "envmap": "panorama.jpg", "irradiance": "a.irradiance.png"}
    for modality, name in files.items():
        best = index.search(model.embed(**{modality: folder / name}))[0]
        assert (best.path, best.modality) == (folder / name, modality) and best.score > 0.995
    light = model.embed(text="low sun from the left")
    assert index.search(light)[0].modality == "text"
    for match in index.search(light, "image"):
        assert match.score == pytest.approx(
            light.similarity(model.embed(image=match.path)), abs=0.005
        )


@pytest.mark.parametrize("degrees", [-135, 0, 100])
def test_search_finds_a_panoramas_rotation(model, folder, degrees):
    pixels = read_photo(MAP).pixels
    query = np.roll(pixels, -round(degrees / 360 * pixels.shape[1]), 1)
    (match,) = Index.build(folder, model).search(model.embed(envmap=query), "envmap")
    assert match.rotation_degrees == pytest.approx(degrees, abs=6)


def test_an_index_with_twelve_turns_of_a_panorama_opens(model, folder, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("unilight.index.TURNS", 12)
        Index.build(folder, model)
    index, pixels = Index.build(folder, model), read_photo(MAP).pixels
    query = np.roll(pixels, -pixels.shape[1] // 4, 1)
    (match,) = index.search(model.embed(envmap=query), "envmap")
    assert index.embedded == 0 and match.score > 0.99
    assert match.rotation_degrees == pytest.approx(90, abs=3)


def test_only_changes_are_embedded_and_the_folder_may_move(model, folder, portrait):
    assert Index.build(folder, model).embedded == 3
    folder = folder.rename(folder.with_name("moved"))
    assert Index.build(folder, model).embedded == 0
    (folder / "room.exr").unlink()
    Image.fromarray(portrait).save(folder / "sub/wide.png")
    (folder / "cut.exr").write_bytes(MAP.read_bytes()[:2000])
    (folder / "link.jpg").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.png")
    index = Index.build(folder, model)
    assert (index.embedded, index.counts, len(index.problems)) == (1, {"image": 2}, 3)
    assert Index.open(folder, model).counts == {"image": 2}


def test_an_interrupted_run_keeps_its_work(model, folder, monkeypatch):
    def write_once(*arguments, write=store.write, **options):
        write(*arguments, **options)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("unilight.index.FILES_PER_WRITE", 2)
        patch.setattr(store, "write", write_once)
        Index.build(folder, model)
    assert Index.build(folder, model).embedded == 1


def test_other_weights_embed_again_and_forget_no_absent_file(model, folder):
    other = copy.copy(model)
    other.digest = "other"
    Index.build(folder, model)
    (folder / "sub").rename(folder.parent / "unplugged")
    index = Index.open(folder, other)
    assert (index.embedded, len(index.problems), index.counts["image"]) == (2, 1, 1)
    (folder.parent / "unplugged").rename(folder / "sub")
    assert Index.open(folder, other).embedded == 1


def test_damaged_foreign_and_newer_indexes_are_named_and_left_alone(model, folder):
    file = Index.build(folder, model).file
    whole = file.read_bytes()
    for data in (whole[: len(whole) // 2], b"no database" * 50):
        file.write_bytes(data)
        for call in (Index.open, Index.build):
            with pytest.raises(ValueError, match="is damaged.*index again"):
                call(folder, model)
        assert file.read_bytes() == data
    for change, message in (
        ("PRAGMA user_version = 2", "upgrade"),
        ("PRAGMA application_id = 0", "not a lighting index"),
        ("UPDATE files SET vectors = x'00'", "is damaged"),
        ("DELETE FROM folder", "is damaged"),
    ):
        file.write_bytes(whole)
        sqlite3.connect(file, isolation_level=None).execute(change).connection.close()
        with pytest.raises(ValueError, match=message):
            Index.open(folder, model)


def test_the_gallerys_index_is_the_shipped_weights(model):
    assert {row.weights for row in store.read(GALLERY / GALLERY_INDEX)} == {model.digest}


def test_the_command_indexes_and_searches(run, folder, model):
    (folder / "bad\x1b.png").write_text("not a picture")
    code, _, errors = run("index", folder)
    assert code == 1 and "bad\\x1b.png" in errors
    code, printed, _ = run("search", folder, "--text", "soft light", "--json", "-n", 2)
    expected = Index.open(folder, model).search(model.embed(text="soft light"), count=2)
    assert code == 0
    assert [(row["path"], row["score"]) for row in json.loads(printed)] == [
        (str(match.path), match.score) for match in expected
    ]
    printed = run("search", folder, "--envmap", MAP, "--modality", "envmap")[1]
    assert re.fullmatch(r" 1\.000 +envmap +turn [+-][0-6] .*room\.exr\n", printed)
    for words, message in (
        (["search", folder], "exactly one"),
        (["search", folder, "--text", ""], "no words"),
        (["search", folder / "sub", "--text", "sun"], "run `unilight index`"),
        (["index", folder / "sub", "--file", folder / ".unilight-index"], "another folder"),
    ):
        code, _, errors = run(*words)
        assert code == 1 and message in errors and errors.count("\n") == 1


def test_fetch_downloads_what_is_missing_and_indexes_it(run, tmp_path, monkeypatch, model):
    served = tmp_path / "served"
    served.mkdir()
    shutil.copy(MAP, served / "hall.exr")
    listing = {"lost": {}, "../out": {}, "hall": {"download_count": 5}}
    (served / "list").write_text(json.dumps(listing))
    handler = partial(SimpleHTTPRequestHandler, directory=served)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(poly_haven, "LISTING", f"{address}/list")
        monkeypatch.setattr(poly_haven, "MAP", address + "/{name}.exr")
        assert run("fetch", tmp_path / "maps", "-n", 1)[0] == 0
        code, _, errors = run("fetch", tmp_path / "maps")
        server.shutdown()
    assert code == 1 and "cannot fetch lost" in errors and "GET /hall" not in errors
    assert Index.open(tmp_path / "maps", model).counts == {"envmap": 1}
