"""The example photos, each with the preset it opens under."""

from importlib.resources import files
from pathlib import Path

_RENDERS = Path(__file__).with_name("examples")
_SCIKIT_IMAGE = Path(str(files("skimage"))) / "data"  # public-domain and CC0 photos

EXAMPLES = {
    "Astronaut": (_SCIKIT_IMAGE / "astronaut.png", "Rembrandt"),
    "Coffee": (_SCIKIT_IMAGE / "coffee.png", "Sunset"),
    "Cat": (_SCIKIT_IMAGE / "chelsea.png", "Neon"),
    "Room": (_RENDERS / "room.jpg", "Candle"),
    "Still life": (_RENDERS / "still_life.jpg", "Rembrandt"),
}
