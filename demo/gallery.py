"""The example photos, and what each opens with."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

_RENDERS = Path(__file__).with_name("examples")
_SCIKIT_IMAGE = Path(str(files("skimage"))) / "data"  # public-domain and CC0 photos


@dataclass(frozen=True)
class Example:
    photo: Path
    preset: str | None = None

    @property
    def masks(self) -> list[Path]:
        return sorted(self.photo.parent.glob(f"{self.photo.stem}_lamp*.png"))


EXAMPLES = {
    "Astronaut": Example(_SCIKIT_IMAGE / "astronaut.png", "Rembrandt"),
    "Coffee": Example(_SCIKIT_IMAGE / "coffee.png", "Sunset"),
    "Cat": Example(_SCIKIT_IMAGE / "chelsea.png", "Neon"),
    "Room": Example(_RENDERS / "room.jpg"),
    "Still life": Example(_RENDERS / "still_life.jpg", "Rembrandt"),
}
