"""Render one set's scenes, skipping finished shards."""

from pathlib import Path

from bench.render.farm import render_set
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.views import VIEW_SETS


def main() -> None:
    stage = Stage.from_command_line(__doc__, tuple(VIEW_SETS))
    name, assets = str(stage.part), stage.data / "assets"
    params = stage.params["render"][name]
    long_side = params.get("long_side", stage.params["render"]["long_side"])
    folder = stage.data / "views" / name
    settings = params | {"long_side": long_side, "scenes": None}  # more scenes only add shards
    resume_or_clear(folder, fingerprint(settings, Path(__file__).parent, assets))
    render_set(assets, folder, name, long_side, params)


if __name__ == "__main__":
    main()
