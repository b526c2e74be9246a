"""Position precision: which true picture along a light's trajectory each result is most like."""

from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure
from tqdm import tqdm

from bench.evaluate.scoring import photo_of, planes, trained, write_metrics
from bench.metrics import fitted_psnr, interval, level
from bench.stage import Stage
from bench.views import View, view_files
from relight import Edit, Light, Scene

AXES = "xyz"


def nearest_stops(scene: Scene, view: View, axis: str) -> list[int]:
    """Exposure is fitted, so that brightness alone cannot tell a light's distance."""
    stops = {key: place for key, place in view.facts["stops"].items() if key.startswith(axis)}
    truths = torch.cat([planes(view.layers[key]).clamp(min=0) for key in stops])[..., ::2, ::2]
    truths, found = truths * level(truths), []
    for position in stops.values():
        edit = Edit(ambient=0, lights=[Light(position=position, radius=view.facts["radius"])])
        ours = planes(scene.render(edit).linear)[..., ::2, ::2]
        found.append(int(fitted_psnr(ours.expand_as(truths), truths).argmax()))
    return found


def _summary(found: np.ndarray) -> dict[str, object]:
    """Of scenes x requested stops. Chance is a stop drawn at random."""
    stops = np.arange(found.shape[1])
    errors = np.abs(found - stops)
    return {
        "exact": round(float((errors == 0).mean()), 2),
        "exact_by_chance": round(1 / len(stops), 2),
        "mean_error_stops": round(float(errors.mean()), 2),
        "mean_error_interval": interval(errors.mean(1)),
        "mean_error_by_chance": round(float(np.abs(stops - stops[:, None]).mean()), 2),
    }


def _draw(found: dict[str, np.ndarray], path: Path) -> None:
    figure = Figure((9, 3), layout="constrained")
    for (axis, stops), plot in zip(found.items(), figure.subplots(1, len(found)), strict=True):
        plot.imshow(np.eye(stops.shape[1])[stops].mean(0), "Blues", vmin=0, vmax=1)
        plot.set(title=f"Along {axis}", xlabel="Most alike true stop", ylabel="Requested stop")
    figure.savefig(path, dpi=90)


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    relighter, rows = trained(stage), []
    for file in tqdm(view_files(stage.data / "views/trajectories"), "trajectories"):
        view = View.read(file)
        scene = relighter.open(photo_of(view), fov=view.facts["fov_degrees"])
        rows.append([nearest_stops(scene, view, axis) for axis in AXES])
    found = dict(zip(AXES, np.array(rows).swapaxes(0, 1), strict=True))
    write_metrics(stage.results / "position.json", {k: _summary(x) for k, x in found.items()})
    _draw(found, stage.results / "position.png")


if __name__ == "__main__":
    main()
