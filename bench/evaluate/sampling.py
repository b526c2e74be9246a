"""What steps, guidance and the seed do to an added light. The defaults follow from validation."""

import time
from collections import defaultdict

import numpy as np
import torch
from torch import Tensor
from torchvision.utils import save_image
from tqdm import tqdm

from bench.evaluate.scoring import cells, photo_of, planes, trained, write_metrics
from bench.metrics import fitted_psnr, interval, level
from bench.stage import Stage
from bench.views import View, view_files
from relight import Edit, Light, Scene
from unilight import tone

SEEDS, SEED_STEPS, RADII = 8, 5, (0.02, 0.2, 0.8)
SHEET_ROWS = 4
SPREAD_SHOWN = 0.05  # the deviation in display values that the sheet draws as white


def _alone(scene: Scene, light: Light, **sampling: float) -> Tensor:
    return planes(scene.render(Edit(ambient=0, lights=[light]).sampled(**sampling)).linear)


def _over_seeds(scene: Scene, light: Light) -> tuple[Tensor, Tensor]:
    """The mean picture, and each pixel's deviation in display values."""
    pictures = torch.cat([_alone(scene, light, steps=SEED_STEPS, seed=n) for n in range(SEEDS)])
    pictures = pictures * level(pictures).mean()
    return pictures.mean(0, True), tone.reinhard(pictures).std(0, keepdim=True).mean(1, True)


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    params, relighter = stage.params["sampling"], trained(stage)
    settings = [(name, value) for name in ("steps", "guidance") for value in params[name]]
    leads, seconds, spreads, sheet = defaultdict(list), defaultdict(list), defaultdict(list), []
    files = view_files(stage.data / "views/validation")[: params["views"]]
    for number, file in enumerate(tqdm(files, "sampling")):
        view = View.read(file)
        scene = relighter.open(photo_of(view), fov=view.facts["fov_degrees"])
        light, target = Light(**view.facts["lights"][0]), planes(view.layers["light0"]).clamp(min=0)
        target = target * level(target)
        given = fitted_psnr(planes(scene.render(Edit()).linear), target)
        for seed, (name, value) in enumerate(settings):  # a seed each, or a pass would be cached
            start = time.perf_counter()
            picture = _alone(scene, light, seed=seed, **{name: value})
            seconds[name, value].append(time.perf_counter() - start)
            leads[name, value].append(float(fitted_psnr(picture, target) - given))
        for radius in RADII if number < SHEET_ROWS else ():
            mean, spread = _over_seeds(scene, Light(position=light.position, radius=radius))
            spreads[radius].append(float(spread.mean()))
            shown = tone.decode((spread / SPREAD_SHOWN).clamp(max=1)).expand_as(mean)
            sheet.append(cells(torch.cat([mean, shown]), 160))
    report: dict[str, dict[str, object]] = defaultdict(dict)
    for name, value in settings:
        report[name][str(value)] = {
            "db_over_input": round(float(np.mean(leads[name, value])), 2),
            "db_over_default_interval": interval(
                np.subtract(leads[name, value], leads["steps", 1])
            ),
            "ms": round(1000 * np.median(seconds[name, value])),
        }
    report["seed_deviation_by_radius"] = {
        str(radius): round(float(np.mean(each)), 4) for radius, each in spreads.items()
    }
    write_metrics(stage.results / "sampling.json", report)
    save_image(torch.cat(sheet), stage.results / "seeds.jpg", nrow=2 * len(RADII))


if __name__ == "__main__":
    main()
