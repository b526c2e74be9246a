"""Score relighting by a reference against Cycles, on scenes that were rendered under two maps."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor
from torchvision.utils import save_image
from tqdm import tqdm

from bench.embedding.pairs import OPEN_KINDS, map_of
from bench.evaluate.scoring import averaged, cells, photo_of, planes, trained, write_metrics
from bench.metrics import balanced_psnr, fitted_psnr, level
from bench.stage import Stage
from bench.train.reference_cases import description
from bench.views import View, view_files
from relight import Edit, Reference, Relighter
from unilight.gamut import display_codes

SHEET_ROWS = 10
MODALITIES = ("envmap", "image", "text", "brief_text")
COLUMNS = ("input_psnr", "db_over_input", "db_over_input_without_balance")


@dataclass(frozen=True, eq=False)
class Lit:
    """A view under one of its two maps."""

    view: View
    layer: str

    @property
    def map(self) -> str:
        return str(self.view.facts[self.layer]["map"])

    @property
    def picture(self) -> Tensor:
        picture = planes(self.view.layers[self.layer]).clamp(min=0)
        return picture * level(picture)

    @property
    def heading_degrees(self) -> float:
        """Where the camera looks within its map, growing to the right."""
        x, y = (-row[2] for row in self.view.facts["world_from_camera"][:2])
        return -math.degrees(math.atan2(y, x) + self.view.facts[self.layer]["yaw_radians"])


def _array(picture: Tensor) -> Any:
    return picture[0].permute(1, 2, 0).contiguous().numpy()


def _references(
    wanted: Lit, others: list[Lit], assets: Path, rng: Random
) -> Iterator[tuple[str, Reference]]:
    """The other scene's photo faces another way, which `rotation` makes up for."""
    envmap = map_of(wanted.view, wanted.layer, assets)
    yield "envmap", Reference(envmap=_array(envmap))
    if alike := [
        each for each in others if each.map == wanted.map and each.view is not wanted.view
    ]:
        other = rng.choice(alike)
        photo: Any = display_codes(_array(other.picture))
        rotation = wanted.heading_degrees - other.heading_degrees
        yield "image", Reference(image=photo, rotation=rotation)
    yield "text", Reference(text=description(envmap, False, rng))
    yield "brief_text", Reference(text=description(envmap, False, rng, full=False))


def score_references(
    relighter: Relighter, assets: Path, *folders: Path
) -> tuple[dict[str, Any], list[Tensor]]:
    """Rooms are left out, since their walls hide the map. So is the sky, which is not relit."""
    views = [View.read(file) for folder in folders for file in view_files(folder)]
    views = [view for view in views if view.facts["kind"] in OPEN_KINDS]
    others, rng = [Lit(view, layer) for view in views for layer in ("ambient", "second")], Random(0)
    leads, rows = defaultdict(list), list[Tensor]()
    for number, view in enumerate(tqdm(views, "references")):
        scene, wanted = (
            relighter.open(photo_of(view), fov=view.facts["fov_degrees"]),
            Lit(view, "second"),
        )
        solid, shown = planes(view.layers["sky"]) < 0.01, [planes(scene.render(Edit()).linear)]
        target = wanted.picture * solid
        target = target * level(target) * solid.float().mean()
        given = balanced_psnr(shown[0] * solid, target)
        for name, reference in _references(wanted, others, assets, rng):
            shown.append(ours := planes(scene.render(Edit(reference=reference)).linear))
            fits = [fit(ours * solid, target) - given for fit in (balanced_psnr, fitted_psnr)]
            scores = dict(zip(COLUMNS, map(float, (given, *fits)), strict=True))
            leads[name].append((number, scores))
        if len(shown) > len(MODALITIES) and len(rows) < SHEET_ROWS:
            rows.append(cells(torch.cat([*shown, wanted.picture])))
    return {name: averaged(cases) for name, cases in leads.items()}, rows


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    relighter = trained(stage)
    folders = (stage.data / "views" / name for name in ("test", "soft_test"))
    report, rows = score_references(relighter, stage.data / "assets", *folders)
    write_metrics(stage.results / "reference.json", report)
    sheet = torch.cat(rows) if rows else torch.zeros(1, 3, 8, 8)
    save_image(sheet, stage.results / "reference.jpg", nrow=2 + len(MODALITIES))


if __name__ == "__main__":
    main()
