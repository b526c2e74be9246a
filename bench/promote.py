"""Ship a run's weights, if they win on the validation scenes and added lights are no worse."""

import shutil

from bench.evaluate.controls import score_controls
from bench.evaluate.rendered import score_views
from bench.evaluate.scoring import summarize, trained
from bench.stage import Stage
from relight import Relighter
from relight.relighter import SHIPPED_WEIGHTS


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    if not stage.params["geometry"]["model"]["backbone"]:
        raise SystemExit(
            f"The {stage.profile} profile has no pretrained backbone, and is never shipped."
        )

    def scores(relighter: Relighter) -> dict[str, float]:
        views = stage.data / "views"
        kinds = {"light": summarize(score_views(relighter, views / "validation")[0])["all"]}
        if relighter.pipeline.transformer.config.controls:
            kinds |= score_controls(relighter, views, "validation")[0]
        return {kind: row["db_over_input"] for kind, row in kinds.items()}

    new, old = scores(trained(stage)), scores(Relighter.load(device="auto"))
    print(f"dB over the input on validation\nthis run: {new}\nshipped: {old}")
    if sum(new.values()) <= sum(old.values()) or new["light"] < old["light"]:
        raise SystemExit("The shipped weights stay.")
    shutil.copytree(stage.data / "blend", SHIPPED_WEIGHTS, dirs_exist_ok=True)


if __name__ == "__main__":
    main()
