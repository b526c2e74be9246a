import pytest
from PIL import Image

from relight import Edit, Light

VERSION_1 = """{
  "version": 1, "ambient": 0.4, "ambient_color": "#ffd9a0",
  "lights": [{"position": [-0.8, 0.6, 0.9], "color": [1, 0.5, 0.25], "intensity": 2, "radius": 0.3}]
}"""
EDIT = Edit(
    ambient=0.4,
    ambient_color="#ffd9a0",
    lights=[Light(position=(-0.8, 0.6, 0.9), color=(1, 0.5, 0.25), intensity=2, radius=0.3)],
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_whole(tmp_path, encoding):
    (tmp_path / "edit.json").write_text(VERSION_1, encoding, newline="\r\n")
    assert Edit.load(tmp_path / "edit.json") == EDIT


def test_saved_edit_loads_equal(tmp_path):
    EDIT.save(tmp_path / "edit.json")
    assert Edit.load(tmp_path / "edit.json") == EDIT


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('{"ambiant": 1}', "ambiant"),
        ('{"ambient": -1}', "ambient = -1"),
        ('{"ambient": NaN}', "finite"),
        ('{"version": 2}', "version = 2"),
        ('{"lights": [{}]}', "lights.0.position"),
        ('{"lights": [{"position": [0, 0, 21]}]}', "position.2 = 21"),
        ('{"lights": [{"position": [0, 0, 1], "color": "blurple"}]}', "blurple"),
        ('{"lights": [{"position": [0, 0, 1], "color": [255, 0, 0]}]}', "from 0 to 1"),
        ('{"ambient": 1, "ambient": 2}', "'ambient' is given twice"),
        ('{"lights": [{"position": [0, 0, 1], "conee": 9}]}', "lights.0.conee: there is no such"),
        ('{"fixtures": [{"mask": "gone.png"}]}', "fixtures.0.mask.*gone.png"),
        ('{"ambient": ', "not JSON"),
    ],
)
def test_bad_files_name_their_fault(tmp_path, text, named):
    (tmp_path / "edit.json").write_text(text)
    with pytest.raises(ValueError, match=f"edit.json.*{named}"):
        Edit.load(tmp_path / "edit.json")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_file_typed_by_hand_opens(tmp_path, encoding):
    typed = """// café, by the window
    {ambient: .4, “ambient_color”: '#ffd9a0',
     lights: [{position: [-0.8, +0.6, 0.9], color: [1, 0.5, 0.25], intensity: 2, radius: 0.3},],}"""
    (tmp_path / "edit.json").write_text(typed, encoding)
    assert Edit.load(tmp_path / "edit.json") == EDIT


def test_studio_settings_are_saved(tmp_path):
    lights = [
        Light(position=(1, 1, 1), cone=30, feather=0, aim=(0, 0.2, 0), only="subject"),
        Light(position=(1, 1, 1), size=(1, 2)),
        Light(position=(1, 1, 1), sun=True),
        Light(position=(1, 1, 1), negative=True),
    ]
    edit = Edit(lights=lights, exposure=-1).sampled(steps=3, seed=5)
    edit.save(tmp_path / "edit.json")
    assert Edit.load(tmp_path / "edit.json") == edit


@pytest.mark.parametrize(
    "text", ['{"fixtures": [{"mask": "%s"}]}', '{"reference": {"image": "%s"}}']
)
def test_a_strangers_edit_names_no_file(tmp_path, text):
    Image.new("L", (8, 8), 255).save(tmp_path / "private.png")
    (tmp_path / "edit.json").write_text(text % (tmp_path / "private.png").as_posix())
    assert Edit.load(tmp_path / "edit.json") != Edit()
    with pytest.raises(ValueError, match="only embedded"):
        Edit.load(tmp_path / "edit.json", trusted=False)
