"""Gather the assets of one profile and write their catalog."""

import json
import shutil
from dataclasses import asdict

from bench.assets.furniture import sweet_home_furniture
from bench.assets.maps import poly_haven_maps, synthetic_maps
from bench.assets.textures import make_textures
from bench.stage import Stage


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    params, folder = stage.params["assets"], stage.data / "assets"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    assets = poly_haven_maps(folder) if params["download"] else synthetic_maps(folder, 2)
    assets += make_textures(folder, assets, params["textures_per_pattern"])
    if params["download"]:
        assets += sweet_home_furniture(folder)
    if params["bodies"]:
        from bench.assets.bodies import make_bodies  # Anny takes minutes to prepare itself

        assets += make_bodies(folder, params["bodies"])
    (folder / "catalog.json").write_text(json.dumps([asdict(asset) for asset in assets], indent=1))


if __name__ == "__main__":
    main()
