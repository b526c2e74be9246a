"""Score a point light on lone objects against PointGT and PanoGT, for us or for any method."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure
from torch import Tensor
from torchvision.utils import save_image
from tqdm import tqdm

from bench.embedding.pairs import as_seen
from bench.evaluate.scoring import candidates, cells, photo_of, planes, trained, write_metrics
from bench.metrics import best_exposed, interval, level
from bench.perceptual import Judge
from bench.stage import Stage
from bench.views import View, stored_intensity
from relight import Edit, Light, Reference, Relighter, Scene
from unilight import tone

SHEET_ROWS = 8


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    view: View
    number: int
    envmap: np.ndarray  # as the camera faces it

    @property
    def photo(self) -> np.ndarray:
        """On black, as the targets are, and without a fringe of the map behind it."""
        on_black = self.view.layers["ambient"] * (1 - self.view.layers["sky"]) ** 6
        return photo_of(View(self.view.layers | {"ambient": on_black}, self.view.facts))

    @property
    def light(self) -> Light:
        given = self.view.facts["lights"][self.number]
        return Light(**given, intensity=stored_intensity(given["position"]))

    def truth(self, kind: str) -> Tensor:
        return planes(self.view.layers[f"{kind}{self.number}"]).clamp(min=0)


def cases_in(folder: Path) -> Iterator[Case]:
    for scene in sorted(folder.glob("scene_*")):
        view = View.read(scene / "0.exr")
        for number in range(len(view.facts["lights"])):
            radiance = planes(View.read(scene / f"{number + 1}.exr").layers["radiance"])
            envmap = as_seen(radiance, view, 0.0)[0].permute(1, 2, 0).contiguous().numpy()
            yield Case(f"{scene.name}_{number}", view, number, envmap)


def opener(relighter: Relighter) -> Callable[[Case], Scene]:
    """Cases in a row that share a photo share its scene."""
    scenes: dict[View, Scene] = {}

    def scene_of(case: Case) -> Scene:
        if case.view not in scenes:
            scenes.clear()
            scenes[case.view] = relighter.open(case.photo, fov=case.view.facts["fov_degrees"])
        return scenes[case.view]

    return scene_of


def our_methods(relighter: Relighter) -> Callable[[Case], dict[str, Tensor]]:
    scene_of = opener(relighter)

    def pictures(case: Case) -> dict[str, Tensor]:
        scene, alone = scene_of(case), Edit(ambient=0, lights=[case.light])
        found = dict(
            zip(("input", "hint", "layered"), candidates(scene, case.light).split(1), strict=True)
        )
        return found | {
            "joint": planes(scene.render(alone, joint=True).linear),
            "panorama_only": planes(
                scene.render(
                    Edit(reference=Reference.model_validate({"envmap": case.envmap}))
                ).linear
            ),
            "pano_gt": case.truth("pano"),
        }

    return pictures


def scored(
    cases: list[Case], methods: Callable[[Case], dict[str, Tensor]], judge: Judge
) -> tuple[dict[tuple[str, str, str], list[float]], Tensor]:
    """Each case's scores by method, target and metric, and a sheet of some cases."""
    scores, sheet = defaultdict(list), list[Tensor]()
    for index, case in enumerate(tqdm(cases, "objects")):
        mask, point = 1 - planes(case.view.layers["sky"]), case.truth("point")
        exposure = level(point) * mask.mean()  # so that the object, not the frame, is well exposed
        truths = {kind: tone.reinhard(exposure * case.truth(kind)) for kind in ("point", "pano")}
        shown = []
        for method, picture in methods(case).items():
            unfitted = tone.reinhard(exposure * picture)
            shown.append(
                unfitted
                if method == "pano_gt"
                else tone.reinhard(best_exposed(picture, exposure * point))
            )
            for target, truth in truths.items():
                if (method, target) != ("pano_gt", "pano"):
                    found = judge(shown[-1], truth, mask)
                    found["psnr_unfitted"] = float(
                        -10 * ((unfitted - truth).square().mean() + 1e-10).log10()
                    )
                    for metric, value in found.items():
                        scores[method, target, metric].append(value)
        if index % 5 == 0 and len(sheet) < SHEET_ROWS:
            sheet.append(
                torch.cat([*cells(tone.decode(torch.cat([*shown, truths["point"]])), 128)], 2)
            )
    return scores, torch.cat(sheet, 1)


def table(scores: dict[tuple[str, str, str], list[float]], cases: list[Case]) -> dict[str, Any]:
    scenes = [case.name.rpartition("_")[0] for case in cases]
    report: dict[str, Any] = defaultdict(lambda: defaultdict(dict))
    for (method, target, metric), values in scores.items():
        report[method][target][metric] = {
            "mean": round(float(np.mean(values)), 3),
            "interval": interval(values, scenes, 3),
        }
    return report


def _draw_gap(cases: list[Case], psnr: list[float], path: Path) -> None:
    figure = Figure((4.5, 3), layout="constrained")
    distances, error = (
        np.array([np.linalg.norm(case.light.position) for case in cases]).round(2),
        10 ** (-np.array(psnr) / 20),
    )
    plot, each = figure.subplots(), np.unique(distances)
    plot.plot(distances, error, ".", alpha=0.3)
    plot.plot(each, [np.median(error[distances == distance]) for distance in each], "o-")
    plot.set(xlabel="Light's distance", ylabel="RMS gap, PanoGT to PointGT", ylim=(0, None))
    figure.savefig(path, dpi=100)


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    cases = list(cases_in(stage.data / "views/objects"))
    methods = our_methods(trained(stage))
    scores, sheet = scored(cases, methods, Judge(stage.params["objects"]["vgg"]))
    write_metrics(stage.results / "objects.json", table(scores, cases))
    save_image(sheet, stage.results / "objects.jpg")
    _draw_gap(cases, scores["pano_gt", "point", "psnr_masked"], stage.results / "gap.png")


if __name__ == "__main__":
    main()
