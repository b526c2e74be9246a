"""Score one to three coloured lights at once, as a sum of layers and in one joint pass."""

from collections import defaultdict

import torch
from tqdm import tqdm

from bench.evaluate.scoring import averaged, photo_of, planes, trained, write_metrics
from bench.metrics import fitted_psnr, level
from bench.stage import Stage
from bench.views import View, stored_intensity, view_files
from relight import Edit, Light

COLORS = ("white", "3000K", "12000K")


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    relighter, cases = trained(stage), defaultdict(list)
    for file in tqdm(view_files(stage.data / "views/test"), "lights"):
        view = View.read(file)
        scene = relighter.open(photo_of(view), fov=view.facts["fov_degrees"])
        photo, lights = planes(scene.render(Edit()).linear), []
        total = torch.zeros_like(photo)
        for index, (given, color) in enumerate(zip(view.facts["lights"], COLORS, strict=True)):
            lights.append(
                Light(**given, color=color, intensity=stored_intensity(given["position"]))
            )
            tint = torch.tensor(lights[-1].power)[:, None, None] / lights[-1].intensity
            total += planes(view.layers[f"light{index}"]).clamp(min=0) * tint
            edit, target = Edit(ambient=0, lights=lights), total * level(total)
            scores = {"input_psnr": float(fitted_psnr(photo, target))}
            for name, joint in (("layered", False), ("joint", True)):
                psnr = fitted_psnr(planes(scene.render(edit, joint=joint).linear), target)
                scores[f"{name}_db_over_input"] = float(psnr) - scores["input_psnr"]
            cases[len(lights)].append((file.parent, scores))
    write_metrics(stage.results / "lights.json", {n: averaged(each) for n, each in cases.items()})


if __name__ == "__main__":
    main()
