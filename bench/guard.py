"""Record the shipped weights' scores on a few small cases, which `pytest bench` then holds them to.

The cases are copied from a profile's validation views, so that a fresh clone has them.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from bench.embedding.pairs import SCENE_MAP_HEIGHT
from bench.embedding.scores import median_degrees, pair_table
from bench.evaluate.controls import score_controls
from bench.evaluate.reference import score_references
from bench.evaluate.rendered import score_views
from bench.evaluate.scoring import planes, summarize, write_metrics
from bench.stage import Stage
from bench.views import View, view_files
from relight import Relighter
from unilight import UniLight, harmonics
from unilight.images import read_photo
from unilight.photo import Photo
from unilight.sphere import shrunk
from unilight.writing import write_picture

CASES = Path(__file__).with_name("cases")
GALLERY = CASES.parents[1] / "demo/examples/lights"
RECORD = CASES / "scores.json"
COUNTS = {"validation": 4, "lamps_validation": 2, "soft_validation": 1}
UNUSED = ("depth", "normals", "roughness", "shading", "subject")
KEPT_BITS = 0xFFF0  # of a half float: an error under 2%, for a much smaller file


def light_scores(relighter: Relighter) -> dict[str, float]:
    scores = summarize(score_views(relighter, CASES / "validation")[0])["all"]
    return {"light_db": scores["db_over_input"], "hint_db": scores["hint_db_over_input"]}


def edit_scores(relighter: Relighter) -> dict[str, float]:
    kinds = score_controls(relighter, CASES, "validation")[0]
    kinds |= score_references(relighter, CASES, CASES / "validation")[0]
    return {f"{kind}_db": row["db_over_input"] for kind, row in kinds.items()}


def _main_light(envmap: np.ndarray) -> torch.Tensor:
    return harmonics.main_direction(harmonics.projected(planes(envmap)))


def embedding_scores(model: UniLight) -> dict[str, float]:
    """On the demo's gallery: search between its photos and texts, and maps made from its maps."""
    files = {name: sorted((GALLERY / name).iterdir()) for name in ("image", "text", "envmap")}
    lights = {
        "image": [model.embed(image=file) for file in files["image"]],
        "text": [model.embed(text=file.read_text()) for file in files["text"]],
    }
    tokens = {
        name: torch.tensor(np.array([x.tokens for x in each])) for name, each in lights.items()
    }
    maps = [read_photo(file).pixels for file in files["envmap"][:8]]
    made = [model.generate_envmap(model.embed(envmap=each), 128).linear for each in maps]
    ours, true = (torch.cat([*map(_main_light, each)]) for each in (made, maps))
    return {
        "search_r5": pair_table(tokens)["mean"]["r5"],
        "map_degrees": median_degrees(ours, true),
    }


def _views(stage: Stage) -> Iterator[tuple[Path, View]]:
    for name, count in COUNTS.items():
        for file in view_files(stage.data / "views" / name)[:count]:
            view = View.read(file)
            layers = {
                key: (layer.view(np.uint16) & KEPT_BITS).view(np.float16)
                for key, layer in view.layers.items()
                if key not in UNUSED
            }
            yield CASES / name / file.parent.name / file.name, View(layers, view.facts)


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    views = list(_views(stage))
    shutil.rmtree(CASES, ignore_errors=True)
    (CASES / "maps").mkdir(parents=True)
    for file, view in views:
        file.parent.mkdir(parents=True, exist_ok=True)
        view.write(file)
        if name := view.facts.get("second", {}).get("map"):
            small = shrunk(read_photo(stage.data / "assets" / name).linear(), SCENE_MAP_HEIGHT)
            write_picture(CASES / name, Photo(small[0].permute(1, 2, 0).numpy()))
    relighter = Relighter.load()
    scores = light_scores(relighter) | edit_scores(relighter)
    write_metrics(RECORD, scores | embedding_scores(relighter.references.model))


if __name__ == "__main__":
    main()
