"""Score fixtures and softness on the rendered test scenes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torchvision.utils import save_image
from tqdm import tqdm

from bench.evaluate.scoring import averaged, cells, photo_of, planes, trained, write_metrics
from bench.metrics import fitted_psnr, level
from bench.stage import Stage
from bench.train.lamp_cases import unit_lamps
from bench.views import View, stored_intensity, view_files
from relight import Edit, Fixture, Light, Relighter, Scene
from relight.edit import SWITCHED_ON_COLOR
from relight.softness import SPREAD_DEGREES
from unilight import tone
from unilight.color import linear_rgb
from unilight.gamut import display_codes
from unilight.images import read_photo

DUSK = (0.1, 0.25, 0.6)  # the ambient light's strength, view by view in turn
FILL = 0.2  # constant ambient light beside the key, as a share of its mean
SHEET_ROWS = 4  # of each kind


@dataclass(frozen=True, eq=False)
class Trial:
    kind: str
    photo: Tensor
    result: Tensor
    target: Tensor
    mask: Tensor | None = None
    judged_right: bool | None = None  # whether the lamp was rightly taken for lit or unlit

    def scores(self) -> dict[str, float]:
        """The masked baseline is generous: it has the true pixels inside the mask."""
        target = self.target.clamp(max=tone.WHITE)
        pictures = {"db_over_input": self.result}
        if self.mask is not None:
            pictures["mask_only_db_over_input"] = torch.lerp(self.photo, target, self.mask)
        given = fitted_psnr(self.photo, target).item()
        scores = {
            name: fitted_psnr(picture.clamp(max=tone.WHITE), target).item() - given
            for name, picture in pictures.items()
        }
        judged = {} if self.judged_right is None else {"judged_right": float(self.judged_right)}
        return {"input_psnr": given} | scores | judged


def _opened(relighter: Relighter, linear: Tensor, view: View) -> tuple[Scene, Tensor]:
    codes = display_codes(linear[0].permute(1, 2, 0).contiguous().numpy())
    return relighter.open(codes, fov=view.facts["fov_degrees"]), read_photo(codes).linear()


def lamp_trials(relighter: Relighter, view: View, dusk: float) -> Iterator[Trial]:
    """The largest lamp goes off and on, while every second other lamp stays lit."""
    count = len(view.facts["fixtures"])
    if not count:
        return
    masks, pictures = (
        torch.cat([planes(view.layers[f"{name}{slot}"]) for slot in range(count)]).clamp(min=0)
        for name in ("mask", "fixture")
    )
    order = masks.sum((1, 2, 3)).argsort(descending=True)
    lamps = unit_lamps(pictures, masks) * torch.tensor(linear_rgb(SWITCHED_ON_COLOR))[:, None, None]
    mask, lamp = masks[order[:1]], lamps[order[:1]]
    rest = dusk * read_photo(photo_of(view)).linear() + 0.5 * lamps[order[1::2]].sum(0)
    for kind, before, after, change in (
        ("lamp_on", rest, rest + lamp, 1),
        ("lamp_off", rest + lamp, rest, -1),
    ):
        scene, photo = _opened(relighter, before, view)
        fixture = Fixture(mask=mask[0, 0].numpy(), change=change)  # type: ignore[arg-type]
        result = planes(scene.render(Edit(fixtures=[fixture])).linear)
        yield Trial(kind, photo, result, after, mask, scene.looks_lit(fixture) == (change < 0))
    for light in view.facts["lights"][:1]:  # the lamp off, less ambient, and an added light
        added = 0.3 * planes(view.layers["light0"]).clamp(min=0)
        new = Light(**light, intensity=0.3 * stored_intensity(light["position"]))
        edit = Edit(ambient=0.5, fixtures=[fixture], lights=[new])
        for kind in ("combined_layered", "combined_joint"):
            result = planes(scene.render(edit, joint=kind == "combined_joint").linear)
            yield Trial(kind, photo, result, 0.5 * rest + added)


def soft_trials(relighter: Relighter, view: View) -> Iterator[Trial]:
    """From the hard light to each wider one, and back."""
    even, *keys = (
        planes(view.layers[name]).clamp(min=0) for name in ("even", "light0", "wide", "wider")
    )
    solid = 1 - planes(view.layers["sky"])
    fill = even * FILL * (keys[0] * solid).mean() / (even * solid).mean()
    pictures = [(key + fill) * 0.8 * level(keys[0] + fill) for key in keys]
    opened, degrees = (
        [_opened(relighter, each, view) for each in pictures],
        view.facts["spread_degrees"],
    )
    for start, end in ((0, 2), (2, 0), (0, 1), (1, 0)):
        (scene, photo), softness = opened[start], (degrees[end] - degrees[start]) / SPREAD_DEGREES
        result = planes(scene.render(Edit(softness=float(np.clip(softness, -1, 1)))).linear)
        yield Trial("softer" if end else "sharper", photo, result, pictures[end])


def score_controls(
    relighter: Relighter, views: Path, split: str
) -> tuple[dict[str, dict[str, Any]], Tensor]:
    """Mean scores for each kind of edit, and the input, result and truth of the first few."""
    scores = defaultdict(list)
    rows: dict[str, dict[Path, Tensor]] = defaultdict(dict)
    files = view_files(views / f"lamps_{split}") + view_files(views / f"soft_{split}")
    for number, file in enumerate(tqdm(files, "controls")):
        view, dusk = View.read(file), DUSK[number % len(DUSK)]
        is_soft = "spread_degrees" in view.facts
        for trial in (
            soft_trials(relighter, view) if is_soft else lamp_trials(relighter, view, dusk)
        ):
            scores[trial.kind].append((file.parent, trial.scores()))
            if len(rows[trial.kind]) < SHEET_ROWS and not trial.kind.startswith("combined"):
                pictures = torch.cat([trial.photo, trial.result, trial.target])
                rows[trial.kind].setdefault(file.parent, cells(pictures))
    means = {kind: averaged(cases) for kind, cases in scores.items()}
    return means, torch.cat([row for kind in rows.values() for row in kind.values()])


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    means, sheet = score_controls(trained(stage), stage.data / "views", "test")
    write_metrics(stage.results / "controls.json", means)
    save_image(sheet, stage.results / "controls.jpg", nrow=6)


if __name__ == "__main__":
    main()
