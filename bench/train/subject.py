"""Teach the geometry decoder to tell a subject from its background, by a linear probe."""

import torch
import torch.nn.functional as F
from tqdm import trange

from bench.stage import Stage
from bench.train.batches import Views
from bench.train.photograph import exposed, photographed, with_skin, zoomed
from bench.train.start import started
from relight.decoder import GeometryDecoder
from unilight import tone
from unilight.backbone import Backbone
from unilight.devices import fast_dtype, pick_device
from unilight.weights import load_model, save_model

BATCH = 4
KINDS = ("people", "studio", "tabletop")  # other scenes mark no subject


@torch.no_grad()
def main() -> None:
    stage = Stage.from_command_line(__doc__)
    params, device = stage.params["subject"], pick_device("auto")
    start = stage.data / "blend/geometry.safetensors"
    config = load_model(GeometryDecoder, start).config | {"_use_default_values": []}
    model = started(GeometryDecoder.from_config(config, subjects=True), "geometry", start)
    backbone = Backbone(model.config.backbone).to(device, fast_dtype(device))
    views = Views(
        device, stage.data / "views/train", kinds=KINDS, repeats=20, first=params["views"]
    )
    torch.manual_seed(0)
    moments = torch.zeros((), dtype=torch.float64, device=device)
    for _ in trange(params["pictures"] // BATCH, desc="subject"):
        batch = photographed(exposed(zoomed(with_skin(views.draw(BATCH)))))
        features = backbone(tone.encode(batch["photo"]), model.config.patch_pixels).float()
        share = F.adaptive_avg_pool2d(batch["subject"].clamp(0, 1), features.shape[2:])
        rows = torch.cat([features, torch.ones_like(share), share], 1)
        rows = rows[share.mean((1, 2, 3)) > 0.01].movedim(1, -1).flatten(0, 2)
        moments = moments + rows.T @ rows
    ridge = params["ridge"] * moments[-2, -2] * torch.eye(len(moments) - 1, device=device)
    ridge[-1, -1] = 1e-6
    fit = torch.linalg.solve(moments[:-1, :-1] + ridge, moments[:-1, -1])
    model.subject.weight[0], model.subject.bias[0] = fit[:-1], fit[-1]
    (stage.data / "subject").mkdir(exist_ok=True)
    save_model(model, stage.data / "subject/model.safetensors")


if __name__ == "__main__":
    main()
