"""Ship a run's weights if they win on validation, and redo the demo's gallery.

All four models go together, since the transformer and the generator read one encoder's tokens.
"""

import shutil

from bench import bundle
from bench.embedding import gallery
from bench.embedding.scores import pair_table
from bench.embedding.stored import Items
from bench.evaluate.controls import score_controls
from bench.evaluate.reference import score_references
from bench.evaluate.rendered import score_views
from bench.evaluate.scoring import summarize
from bench.stage import Stage
from relight import Relighter
from unilight.modalities import MODALITIES

GUARDED = ("light", "mean_r1")  # which no gain elsewhere makes up for


def _scores(stage: Stage, weights: Relighter) -> dict[str, float]:
    """dB over the input for each kind of edit, and retrieval."""
    views, config = stage.data / "views", weights.pipeline.transformer.config
    kinds = {"light": summarize(score_views(weights, views / "validation")[0])["all"]}
    kinds |= score_controls(weights, views, "validation")[0]
    if config.token_width:
        kinds |= score_references(weights, stage.data / "assets", views / "validation")[0]
    items, encoder = Items(stage.data / "items/validation"), weights.references.model
    rows = items.of("real", "rendered")
    tokens = {
        name: encoder.tokens(
            name, items.texts(rows) if name == "text" else items.stacked(name, rows)
        )
        for name in MODALITIES
    }
    scores = {kind: row["db_over_input"] for kind, row in kinds.items()}
    return scores | {"mean_r1": pair_table(tokens)["mean"]["r1"]}


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    encoder = stage.params["unilight"]["model"]
    if not encoder["backbone"] or encoder["tuned"]:
        raise SystemExit("Only models on frozen, pretrained backbones are shipped.")
    folder = stage.data / "weights"
    new, old = (_scores(stage, Relighter.load(each, "auto")) for each in (folder, None))
    print(f"On validation\nthis run: {new}\nshipped: {old}")
    if sum(new.values()) <= sum(old.values()) or any(new[name] < old[name] for name in GUARDED):
        raise SystemExit("The shipped weights stay.")
    for name, file in bundle.SHIPPED.items():
        shutil.copyfile(folder / name, file)
    gallery.main()


if __name__ == "__main__":
    main()
