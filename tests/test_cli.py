import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from relight import Edit, Fixture, Light, Reference, Relighter, cli, options


@pytest.fixture
def run(relighter, portrait, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Relighter, "load", lambda *_: relighter)
    Image.fromarray(portrait).save("in.png")
    (tmp_path / "text.jpg").write_text("not a picture")

    def run(line, command="apply"):
        monkeypatch.setattr(sys, "argv", ["relight", command, *line.split()])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code or 0, capsys.readouterr().err

    return run


def test_options_and_an_edit_file_match_python(run, scene):
    key, fill = Light(position=(-1, 0.5, 1), color="3200K", intensity=2), Light(position=(1, 0, 1))
    Edit(ambient=0.9, lights=[fill]).save("edit.json")
    line = (
        "in.png --edit edit.json --ambient 0.3 --light -1,0.5,1,color=3200K,intensity=2 -o out.png"
    )
    assert run(line) == (0, "")
    expected = scene.render(Edit(ambient=0.3, lights=[fill, key])).to_pil()
    np.testing.assert_array_equal(Image.open("out.png"), expected)


def test_reference_options_match_python_and_override_a_saved_one(run, scene):
    Edit(reference=Reference(text="sun", strength=0.5)).save("edit.json")
    assert run("in.png --edit edit.json --image in.png --rotation 40 -o out.png") == (0, "")
    expected = Edit(reference=Reference(image="in.png", strength=0.5, rotation=40))
    np.testing.assert_array_equal(Image.open("out.png"), scene.render(expected).to_pil())
    for more, words in (("--rotation 9", "exactly one"), ("--envmap in.png", "twice as wide")):
        code, error = run(f"in.png {more} -o bad.png")
        assert code == 1 and words in error


def test_fixtures_softness_and_tint_match_python(run, scene):
    mask = np.zeros((150, 155), bool)
    mask[20:40, 10:30] = True
    Image.fromarray(mask).save("lamp,1.png")
    line = "in.png --fixture lamp,1.png,change=1,color=red --softness -0.5 --ambient-color 9000K"
    assert run(f"{line} -o out.png") == (0, "")
    lamp = Fixture(mask=mask, change=1, color="red")
    expected = scene.render(Edit(fixtures=[lamp], softness=-0.5, ambient_color="9000K")).to_pil()
    np.testing.assert_array_equal(Image.open("out.png"), expected)

    Image.fromarray(mask[:50]).save("wide.png")
    Image.fromarray(mask[50:]).save("empty.png")
    for name, fault in (("wide", "aspect"), ("empty", "is empty"), ("absent", "No such file")):
        code, error = run(f"in.png --fixture {name}.png -o bad.png")
        assert code and fault in error and error.count("\n") == 1


def test_lights_parse_as_people_type_them():
    typed = options.parse_light(" -1, .5, +1 , color = 1,0.5,0, radius=0.2,")
    assert typed == Light(position=(-1, 0.5, 1), color=(1, 0.5, 0), radius=0.2)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("missing.jpg -o out.png", "missing.jpg"),
        ("text.jpg -o out.png", "text.jpg"),
        ("in.png -o out.bmp", "out.bmp"),
        ("in.png -o in.png", "--overwrite"),
        ("in.png in.png -o out", "both"),
        ("in.png --light 1,2 -o out.png", "'1,2'"),
        ("in.png --light 0,0,1,radius=3 -o out.png", "radius = '3'"),
        ("in.png --light 0,0,1,colour=red -o out.png", "colour"),
        ("in.png --light 0,0,1,color=99K -o out.png", "99K"),
        ("in.png --ambient nan -o out.png", "ambient"),
        ("in.png --ambient dim -o out.png", "--ambient"),
        ("in.png --steps 0 -o out.png", "steps"),
        ("in.png --fov 0 -o out.png", "fov"),
        ("in.png --edit none.json -o out.png", "none.json"),
    ],
)
def test_bad_input_gets_one_line_and_no_file(run, tmp_path, line, named):
    code, error = run(line)
    assert code and named in error and error.count("\n") == 1
    assert sorted(file.name for file in tmp_path.iterdir()) == ["in.png", "text.jpg"]


def test_a_bad_photo_does_not_stop_the_rest(run, tmp_path):
    code, error = run("text.jpg in.png -o out")
    assert code == 1 and "text.jpg" in error
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["in.png"]


def test_a_folder_is_relit_without_collisions_or_overwriting(run, tmp_path):
    (tmp_path / "shoot").mkdir()
    for name in ("a.PNG", "a.tif", "é.webp", ".hidden.png"):
        Image.new("RGB", (9, 7), "tan").save(tmp_path / "shoot" / name)
    (tmp_path / "shoot/notes.txt").touch()
    (tmp_path / "out").mkdir()
    (tmp_path / "out/é.jpg").write_text("mine")
    code, error = run("shoot --format jpg --exposure 1 -o out")
    assert code == 1 and "é.jpg exists" in error and "1 of 3" in error and "3/3" in error
    assert {file.name for file in (tmp_path / "out").iterdir()} == {
        "a.PNG.jpg",
        "a.tif.jpg",
        "é.jpg",
    }
    assert (tmp_path / "out/é.jpg").read_text() == "mine"


def test_studio_lights_parse():
    typed = options.parse_light("1,1,1,size=1x2,aim=0,-.5,0,cone=60,only=subject")
    assert typed == Light(
        position=(1, 1, 1), size=(1, 2), aim=(0, -0.5, 0), cone=60, only="subject"
    )
    assert options.parse_light("1,1,1,sun,color=red") == Light(
        position=(1, 1, 1), sun=True, color="red"
    )


def test_layers_and_sweeps(run, tmp_path):
    assert run("in.png --light 1,1,1 --layers -o out.exr") == (0, "")
    assert b"light1.R" in (tmp_path / "out.exr").read_bytes()
    assert run("in.png --path -1,1,1 --path 1,1,1 --frames 3 -o out.gif", "sweep") == (0, "")
    assert Image.open("out.gif").n_frames == 3
    for line, named in (("-o out.gif", "--overwrite"), ("--frames 9999 -o a.mp4", "600")):
        code, error = run(f"in.png {line}", "sweep")
        assert code == 1 and named in error


def test_help_loads_no_heavy_library():
    code = "import sys, relight.cli, unilight.cli, demo.__main__; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pydantic", "torch"} & set(loaded)
