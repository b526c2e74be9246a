"""Draw the README's picture with the shipped weights: `python docs/banner.py`."""

from pathlib import Path

from PIL import Image, ImageOps

from demo.gallery import EXAMPLES
from demo.presets import PRESETS
from relight import Edit, Fixture, Relighter

CELL = (400, 300)

if __name__ == "__main__":
    lit, unlit = EXAMPLES["Room"].masks[:2]
    edits = {
        "Astronaut": [PRESETS["Rembrandt"], PRESETS["Neon"]],
        "Room": [
            Edit(fixtures=[Fixture(mask=lit, change=-1)]),
            Edit(fixtures=[Fixture(mask=lit, change=-1), Fixture(mask=unlit, change=1)]),
        ],
    }
    relighter, banner = Relighter.load(), Image.new("RGB", (3 * CELL[0], 2 * CELL[1]))
    for row, name in enumerate(edits):
        scene = relighter.open(EXAMPLES[name].photo)
        for column, edit in enumerate([Edit(), *edits[name]]):
            cell = ImageOps.fit(scene.render(edit).to_pil(), CELL, centering=(0.5, 0))
            banner.paste(cell, (column * CELL[0], row * CELL[1]))
    banner.save(Path(__file__).with_suffix(".jpg"), quality=88)
