"""Ship a run's weights, if they beat the shipped ones on the validation scenes."""

import shutil

from bench.evaluate.rendered import score_views
from bench.evaluate.scoring import RUNS, summarize, trained
from bench.stage import Stage
from relight import Relighter
from relight.relighter import SHIPPED_WEIGHTS


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    if not stage.params["geometry"]["model"]["backbone"]:
        raise SystemExit(
            f"The {stage.profile} profile has no pretrained backbone, and is never shipped."
        )

    def score(relighter: Relighter) -> float:
        return summarize(score_views(relighter, stage.data / "views/validation")[0])["all"][
            "db_over_input"
        ]

    new = score(trained(stage))
    old = score(Relighter.load(device="auto")) if SHIPPED_WEIGHTS.exists() else 0.0
    print(f"dB over the input on validation: {new} for this run, {old} to beat")
    if new <= old:
        raise SystemExit("The shipped weights stay.")
    SHIPPED_WEIGHTS.mkdir(exist_ok=True)
    for run, name in RUNS.items():
        shutil.copyfile(
            stage.data / run / "model.safetensors", SHIPPED_WEIGHTS / f"{name}.safetensors"
        )


if __name__ == "__main__":
    main()
