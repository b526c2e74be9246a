"""Render one split's scenes, skipping finished shards."""

from pathlib import Path

from bench.catalog import SPLITS
from bench.render.farm import render_split
from bench.stage import Stage, fingerprint, resume_or_clear


def main() -> None:
    stage = Stage.from_command_line(__doc__, SPLITS)
    split, assets = str(stage.part), stage.data / "assets"
    long_side, params = stage.params["render"]["long_side"], stage.params["render"][split]
    folder = stage.data / "views" / split
    resume_or_clear(folder, fingerprint([long_side, params], Path(__file__).parent, assets))
    render_split(assets, folder, split, long_side, params)


if __name__ == "__main__":
    main()
