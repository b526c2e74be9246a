import pytest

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
        ('{"ambient": ', "not JSON"),
    ],
)
def test_bad_files_name_their_fault(tmp_path, text, named):
    (tmp_path / "edit.json").write_text(text)
    with pytest.raises(ValueError, match=f"edit.json.*{named}"):
        Edit.load(tmp_path / "edit.json")
