import sys

import numpy as np
import pytest
from PIL import Image

from relight import Edit, Fixture, Light, Reference, Relighter, cli


@pytest.fixture
def run(relighter, portrait, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Relighter, "load", lambda *_: relighter)
    Image.fromarray(portrait).save("in.png")
    (tmp_path / "text.jpg").write_text("not a picture")

    def run(line):
        monkeypatch.setattr(sys, "argv", ["relight", "apply", *line.split()])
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
    for options, words in (("--rotation 9", "exactly one"), ("--envmap in.png", "twice as wide")):
        code, error = run(f"in.png {options} -o bad.png")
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
    typed = cli.parse_light(" -1, .5, +1 , color = 1,0.5,0, radius=0.2,")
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
