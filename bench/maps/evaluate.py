"""Score generated maps on the test items: the main light, and spheres lit by them."""

from typing import Any

import torch
from torch import Tensor
from torchvision.utils import save_image

from bench.embedding.pairs import VIEWS
from bench.embedding.scores import cosines, median_degrees
from bench.embedding.stored import Items
from bench.evaluate.scoring import write_metrics
from bench.maps.estimated import generated, stored_tokens
from bench.metrics import fitted_psnr, interval, level
from bench.stage import Stage
from unilight import UniLight, harmonics, tone
from unilight.drawing import ball, mirrored
from unilight.modalities import MODALITIES

SIDE = 32
EVERY = 2  # of the views, of which each map has nine


def _spheres(maps: Tensor) -> dict[str, Tensor]:
    normals, opacity = ball(SIDE)
    matte = harmonics.shading(harmonics.projected(maps), normals)
    return {"matte": matte * opacity, "mirror": mirrored(maps, SIDE) * opacity}


def scored(maps: Tensor, true: Tensor) -> dict[str, Any]:
    main = (harmonics.main_direction(harmonics.projected(each)) for each in (maps, true))
    report, wanted = dict[str, Any](median_degrees=median_degrees(*main)), _spheres(true)
    places = [EVERY * row // VIEWS for row in range(len(maps))]
    for name, spheres in _spheres(maps).items():
        target = wanted[name] * level(wanted[name])
        psnr = fitted_psnr(spheres, target)
        report[f"{name}_psnr"] = round(float(psnr.mean()), 2)
        report[f"{name}_psnr_interval"] = interval(psnr.numpy(), places)
    return report


def _peak_share(maps: Tensor) -> float:
    """The median share of a map's light that its brightest hundredth holds."""
    values = maps.mean(1).flatten(1)
    brightest = values.topk(values.shape[1] // 100).values
    return round(float((brightest.sum(1) / values.sum(1)).median()), 3)


@torch.no_grad()
def main() -> None:
    stage = Stage.from_command_line(__doc__)
    model = UniLight.load(stage.weights, "auto")
    items, training = (Items(stage.data / "items" / name) for name in ("test", "train"))
    known = training.of("real", "rendered")
    gallery, usual = (
        stored_tokens(model, training, known, "envmap"),
        training.stacked("envmap", known).mean(0, keepdim=True),
    )
    report, sheet = {}, []
    for kind in ("real", "rendered"):
        if not (rows := items.of(kind)[::EVERY]):
            continue
        true = items.stacked("envmap", rows)
        table: dict[str, object] = {
            "items": len(rows),
            "true_peak_share": _peak_share(true),
            "mean_map": scored(usual.expand_as(true), true),
        }
        sheet = [true]
        for name in MODALITIES:
            tokens = stored_tokens(model, items, rows, name)
            nearest = [known[index] for index in cosines(tokens, gallery).argmax(1).tolist()]
            sheet.append(maps := generated(model, tokens))
            table[name] = {
                "ours": scored(maps, true) | {"peak_share": _peak_share(maps)},
                "nearest": scored(training.stacked("envmap", nearest), true),
            }
            if kind == "real" and name in ("image", "envmap"):
                table[f"{name}_unmatched"] = scored(generated(model, tokens, match=False), true)
        report[kind] = table
    write_metrics(stage.results / "maps.json", report)
    shown = torch.stack([each[::23] for each in sheet], 1).flatten(0, 1)
    save_image(tone.reinhard(2 * shown), stage.results / "maps.jpg", nrow=len(sheet))


if __name__ == "__main__":
    main()
