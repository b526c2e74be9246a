"""Score UniLight on the test items: retrieval, the main light's direction, and free wording."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from bench.embedding import baselines, figures, scores
from bench.embedding.stored import Items
from bench.evaluate.scoring import write_metrics
from bench.maps.estimated import generated
from bench.stage import Stage
from unilight import UniLight
from unilight.harmonics import main_direction
from unilight.modalities import MODALITIES, PICTURES, Modality, without_range
from unilight.sphere import turned

TURNS = list(range(-180, 181, 30))
Vectors = dict[Modality, Tensor]


def _rows(vectors: Vectors, rows: list[int]) -> Vectors:
    return {name: values[rows] for name, values in vectors.items()}


def _retrieval(
    methods: dict[str, Vectors | None], rows: list[int], pair: str | None = None
) -> dict[str, Any]:
    """All of each method's table, or only the `pair` row of it."""
    report: dict[str, Any] = {"items": len(rows), "chance": baselines.chance(len(rows))}
    for name, vectors in methods.items():
        table = scores.pair_table(_rows(vectors, rows)) if vectors else None
        report[name] = {"status": "not run"} if table is None else table[pair] if pair else table
        if vectors and not pair:
            report[name]["r1_interval"] = scores.r1_interval(_rows(vectors, rows))
    return report


@torch.no_grad()
def main() -> None:
    stage = Stage.from_command_line(__doc__)
    model, items = (
        UniLight.load(stage.weights, "auto"),
        Items(stage.data / "items/test"),
    )
    every, config = list(range(len(items.kinds))), model.encoder.config
    pictures, texts = {name: items.stacked(name, every) for name in PICTURES}, items.texts(every)
    tokens = {name: model.tokens(name, pictures.get(name, texts)) for name in MODALITIES}
    patches = {name: each["patch_pixels"] for name, each in config.pictures.items()}
    methods = {
        "ours": tokens,
        "dinov2": baselines.frozen_backbone(pictures, config.backbone, patches),
        "colour": baselines.colour_statistics(pictures),
        "clip": baselines.clip(pictures, texts) if config.backbone else None,
    }
    views, real, scenes = items.of("real", "rendered"), items.of("real"), items.of("scene")

    true = items.harmonics(every)
    read: dict[str, Tensor] = {name: model.harmonics(each) for name, each in tokens.items()}
    read["ldr_envmap"] = model.harmonics(
        model.tokens("envmap", without_range(pictures["envmap"]), False)
    )
    training = Items(stage.data / "items/train")
    usual = F.normalize(main_direction(training.harmonics(training.of("real"))).mean(0), dim=0)
    guesses = {name: main_direction(sh) for name, sh in read.items()}
    guesses["constant"] = usual.expand(len(every), 3)

    prompts, signs = scores.free_prompts("test")
    sides = main_direction(model.harmonics(model.tokens("text", prompts)))
    maps = pictures["envmap"][views[::9]]
    curve = torch.stack([model.tokens("envmap", turned(maps, turn)) for turn in TURNS]).flatten(2)
    curve = F.cosine_similarity(curve, curve[TURNS.index(0), None], dim=2)

    estimated = model.tokens("envmap", generated(model, tokens["image"][views]))
    table = scores.pair_table({**_rows(tokens, views), "estimated": estimated})

    folder = stage.results / "unilight"
    metrics = {
        "all": _retrieval(methods, views),
        "real": _retrieval(methods, real),
        "estimated": {"mean": scores.mean_with(table, "estimated")}
        | {name: row for name, row in table.items() if "estimated" in name},
        "other_scene": _retrieval(methods, scenes, "image_to_envmap") if scenes else {},
        "median_degrees": {
            kind: {
                name: scores.median_degrees(guess[rows], main_direction(true[rows]))
                for name, guess in guesses.items()
            }
            for kind in ("real", "rendered", "scene")
            if (rows := items.of(kind))
        },
        "free_prompts": {
            "prompts": len(prompts),
            "side_percent": scores.side_percent(sides, signs),
        },
        "rotation": {
            str(turn): round(float(row.mean()), 3) for turn, row in zip(TURNS, curve, strict=True)
        },
    }
    write_metrics(folder / "metrics.json", metrics)
    figures.rotation_curve(TURNS, curve, folder / "rotation.png")
    figures.pair_matrices(_rows(tokens, views), folder / "pairs.png")
    shown = items.of("rendered")[::47]
    columns = [true[shown], *(read[name][shown] for name in (*PICTURES, "text"))]
    figures.harmonics_sheet(_rows(pictures, shown), columns, folder / "harmonics.jpg")


if __name__ == "__main__":
    main()
