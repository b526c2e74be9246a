import pytest
import skimage.data
from PIL import Image


@pytest.fixture
def photo(tmp_path):
    def saved(width, height):
        path = tmp_path / f"{width}.jpg"
        Image.fromarray(skimage.data.coffee()).resize((width, height)).save(path, quality=92)
        return path

    return saved
