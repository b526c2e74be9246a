"""Surface textures: tiling patterns, and photographic crops of the maps."""

import string
from collections.abc import Callable
from pathlib import Path

import numpy as np
import OpenEXR
from PIL import Image, ImageDraw, ImageFont

from bench.catalog import SPLITS, Asset

SIZE = 256
Rng = np.random.Generator


def _grid() -> np.ndarray:
    return np.mgrid[:SIZE, :SIZE] / SIZE


def _noise(rng: Rng, slope: float, stretch: float = 1.0) -> np.ndarray:
    """Tiling noise of unit variance whose spectrum falls as frequency ** -slope."""
    frequency = np.fft.fftfreq(SIZE) * SIZE
    radius = np.hypot(frequency[:, None], frequency[None] * stretch) + 1.5
    field = np.fft.ifft2(np.fft.fft2(rng.normal(size=(SIZE, SIZE))) / radius**slope).real
    return (field - field.mean()) / field.std()


def _courses(rng: Rng, rows: int, columns: int, stagger: float) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's random value, and the mask of the joints between cells."""
    v, u = _grid()
    row = (v * rows).astype(int)
    along = (u * columns + stagger * row) % columns
    joint = (v * rows % 1 < 1.5 * rows / SIZE) | (along % 1 < 1.5 * columns / SIZE)
    return rng.normal(size=(rows, columns))[row, along.astype(int)], joint


def _wood(rng: Rng) -> np.ndarray:
    plank, joint = _courses(rng, int(rng.integers(1, 12)), int(rng.integers(1, 3)), 0.37)
    tone = np.exp(0.15 * plank + rng.uniform(0.08, 0.3) * _noise(rng, 1.0, 12)) * (1 - 0.5 * joint)
    return 0.7 * tone[..., None] * np.array([1, 0.62, 0.35]) ** rng.uniform(0.3, 1.6)


def _masonry(rng: Rng) -> np.ndarray:
    columns, brick = int(rng.integers(2, 7)), int(rng.integers(2))
    cell, joint = _courses(rng, columns * (1 + 3 * brick), columns, 0.5 * brick)
    tone = 0.65 * np.exp(rng.uniform(0.02, 0.3) * cell + rng.uniform(0, 0.2) * _noise(rng, 0.9))
    return np.where(joint, rng.uniform(0.1, 1), tone)[..., None] * np.ones(3)


def _mottle(rng: Rng) -> np.ndarray:
    tone = rng.uniform(0.05, 0.45) * _noise(rng, rng.uniform(0.3, 1.6))
    return 0.65 * np.exp(tone[..., None] + _noise(rng, 1.5)[..., None] * rng.normal(0, 0.08, 3))


def _palette(rng: Rng) -> np.ndarray:
    return rng.uniform(0.15, 1, (4, 1)) * rng.uniform(0.02, 1, (4, 3)) ** rng.uniform(0, 1.5)


def _weave(rng: Rng) -> np.ndarray:
    v, u = _grid()
    bands = _palette(rng)[rng.integers(0, rng.integers(2, 5), 2 * rng.integers(2, 12))]
    across, down = (bands[(axis * len(bands)).astype(int)] for axis in (u, v))
    return (across, down, (across + down) / 2)[rng.integers(3)]


def _patches(rng: Rng) -> np.ndarray:
    return _palette(rng)[np.digitize(_noise(rng, rng.uniform(1.5, 3)), [-0.7, 0.5, 1.2])]


def _print(rng: Rng) -> np.ndarray:
    inks = [tuple(int(c) for c in 255 * color) for color in _palette(rng)]
    page = Image.new("RGB", (SIZE, SIZE), inks[0] if rng.random() < 0.6 else "white")
    pen = ImageDraw.Draw(page)
    for _ in range(rng.integers(3, 25)):
        x, y, size = (int(n) for n in (*rng.integers(0, SIZE - 30, 2), rng.integers(10, 70)))
        ink = inks[rng.integers(1, 4)]
        if rng.random() < 0.5:
            word = "".join(rng.choice(list(string.ascii_letters), 6))
            pen.text((x, y), word, ink, ImageFont.load_default(size))
        else:
            (pen.ellipse, pen.rectangle)[rng.integers(2)]((x, y, x + size, y + size), ink)
    return np.asarray(page) / 255


def _creases(rng: Rng) -> np.ndarray:
    field = _noise(rng, rng.uniform(2.0, 2.8), rng.choice([0.25, 1, 4]))
    return (0.15 + 0.3 * np.sqrt(field**2 + 0.05))[..., None] * np.ones(3)


PATTERNS: dict[str, Callable[[Rng], np.ndarray]] = {
    "wood": _wood,
    "masonry": _masonry,
    "mottle": _mottle,
    "weave": _weave,
    "patches": _patches,
    "print": _print,
    "creases": _creases,
}


def _save(linear: np.ndarray, path: Path) -> None:
    Image.fromarray((255 * linear.clip(0, 1) ** (1 / 2.2)).astype(np.uint8)).save(path, quality=88)


def make_textures(folder: Path, maps: list[Asset], per_pattern: int) -> list[Asset]:
    (folder / "textures").mkdir()
    assets = []
    for number, (category, pattern) in enumerate(PATTERNS.items()):
        for index in range(per_pattern):
            file = f"textures/{category}_{index}.jpg"
            _save(pattern(np.random.default_rng([number, index])), folder / file)
            split = SPLITS[index % 8] if index % 8 < len(SPLITS) else "train"
            assets.append(Asset(file, "texture", split, category))
    for source in maps:
        radiance = OpenEXR.File(str(folder / source.file)).channels().popitem()[1].pixels
        height = len(radiance)
        crop = radiance[height // 3 :, : 2 * height // 3, :3].astype(np.float32).clip(0)
        file = f"textures/{Path(source.file).stem}.jpg"
        _save(crop / (crop + 2 * np.median(crop)), folder / file)
        assets.append(Asset(file, "texture", source.split, "photo", source.credit))
    return assets
