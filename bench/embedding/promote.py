"""Ship a run's encoder if it retrieves better on the validation items, and redo the gallery."""

import shutil

from bench.embedding import gallery
from bench.embedding.scores import pair_table
from bench.embedding.stored import Items
from bench.stage import Stage
from unilight import UniLight
from unilight.modalities import MODALITIES
from unilight.model import SHIPPED_WEIGHTS, WEIGHTS_NAME


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    items = Items(stage.data / "items/validation")
    rows = items.of("real", "rendered")

    def score(model: UniLight) -> float:
        tokens = {
            name: model.tokens(
                name, items.texts(rows) if name == "text" else items.stacked(name, rows)
            )
            for name in MODALITIES
        }
        return pair_table(tokens)["mean"]["r1"]

    trained, shipped = stage.data / "encoder/model.safetensors", SHIPPED_WEIGHTS / WEIGHTS_NAME
    model = UniLight(trained, "auto")
    if not model.encoder.config.backbone or model.encoder.config.tuned:
        raise SystemExit("Only an encoder on frozen, pretrained backbones is shipped.")
    new, old = score(model), score(UniLight(shipped, "auto")) if shipped.exists() else 0
    print(f"Mean R@1 on validation\nthis run: {new}\nshipped: {old}")
    if new <= old:
        raise SystemExit("The shipped weights stay.")
    shutil.copyfile(trained, shipped)
    gallery.main()


if __name__ == "__main__":
    main()
