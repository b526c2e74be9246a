"""Draw the docs' pictures with the shipped weights: `python docs/pictures.py`."""

from pathlib import Path

import skimage.data
from matplotlib.cbook import get_sample_data
from PIL import Image, ImageOps

from demo.gallery import EXAMPLES
from demo.presets import PRESETS
from relight import Edit, Fixture, Light, Relighter

KEY = Edit(ambient=0, lights=[Light(position=(-1.4, 1.0, 1.3), intensity=6)])


def draw(name: str, rows: list[tuple[int, list[Image.Image]]], width: int = 1200) -> None:
    """Each row is its height and its pictures."""
    sheet, top = Image.new("RGB", (width, sum(height for height, _ in rows))), 0
    for height, pictures in rows:
        cell = (width // len(pictures), height)
        for column, picture in enumerate(pictures):
            sheet.paste(ImageOps.fit(picture, cell), (column * cell[0], top))
        top += height
    sheet.save(Path(__file__).with_name(name), quality=88)


if __name__ == "__main__":
    relighter, room = Relighter.load(), EXAMPLES["Room"]

    def edited(photo: object, *edits: Edit) -> list[Image.Image]:
        scene = relighter.open(photo)
        return [scene.render(edit).to_pil() for edit in (Edit(), *edits)]

    portrait = get_sample_data("grace_hopper.jpg", asfileobj=False)
    off, on = Fixture(mask=room.masks[0], change=-1), Fixture(mask=room.masks[1], change=1)
    looks = edited(portrait, *(PRESETS[name] for name in ("Split", "Candle", "Neon")))
    lamps = edited(room.photo, Edit(fixtures=[off]), Edit(fixtures=[off, on]))
    draw("banner.jpg", [(352, looks), (300, lamps)])

    photos = (skimage.data.camera(), EXAMPLES["Still life"].photo, skimage.data.rocket())
    before, after = zip(*(edited(photo, KEY) for photo in photos), strict=True)
    draw("limits.jpg", [(320, list(before)), (320, list(after))])
