"""Edits with their true pictures, and how the transformer is judged on them."""

from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from bench.metrics import level
from bench.train.batches import Batch
from relight.conditions import Conditions
from relight.decoder import GeometryDecoder
from relight.estimation import estimate_geometry
from relight.geometry import Geometry
from relight.pipeline import MAX_LOG_RATIO
from unilight import tone
from unilight.backbone import Backbone

DROP_RATE = 0.1
PURE_NOISE_RATE = 0.7  # one step is the default, so most training goes to it


@dataclass(frozen=True, eq=False)
class Cases:
    conditions: Conditions
    target: Tensor  # linear
    backdrop: Tensor | None = None  # light that will be seen with the result, so it is judged so
    weights: Tensor | None = None  # how much each pixel's error counts


@dataclass(frozen=True)
class Reader:
    """Estimated geometry, so that the transformer meets the faults of real hints."""

    backbone: Backbone
    decoder: GeometryDecoder

    def __call__(self, photo: Tensor, views: Batch) -> Geometry:
        return estimate_geometry(
            self.backbone, self.decoder, photo, views["camera_z"], views["extent"]
        )


def rows_of(batch: Any, rows: Tensor | slice) -> Any:
    """Some rows of every tensor in nested dataclasses."""
    if not is_dataclass(batch):
        return None if batch is None else batch[rows]
    parts = {field.name: rows_of(getattr(batch, field.name), rows) for field in fields(batch)}
    return replace(batch, **parts)  # type: ignore[type-var]


def joined(batches: list[Any]) -> Any:
    """The rows of nested dataclasses of tensors, one after another."""
    if not is_dataclass(batches[0]):
        return None if batches[0] is None else torch.cat(batches)
    names = [field.name for field in fields(batches[0])]
    parts = {name: joined([getattr(batch, name) for batch in batches]) for name in names}
    return replace(batches[0], **parts)  # type: ignore[type-var]


def flow_losses(model: nn.Module, cases: Cases) -> dict[str, Tensor]:
    conditions, backdrop = cases.conditions, 0 if cases.backdrop is None else cases.backdrop
    hinted = conditions.hinted.on(conditions.geometry.photo)
    # A blocked light stays dark.
    exposure = torch.minimum(level(cases.target + backdrop), 4 * level(hinted + backdrop))
    hinted, target, backdrop = hinted * exposure, cases.target * exposure, backdrop * exposure
    ratio = ((target + 0.003) / (hinted + 0.003)).log().clamp(-MAX_LOG_RATIO, MAX_LOG_RATIO)
    chance, sigma, drop = torch.rand(3, len(target), device=target.device)
    sigma = sigma.masked_fill(chance < PURE_NOISE_RATE, 1)
    noisy = torch.lerp(ratio, torch.randn_like(ratio), sigma[:, None, None, None])
    predicted = model(noisy, sigma, conditions, drop > DROP_RATE)
    # Judged mainly as a picture, since the ratio is largest where it is least visible.
    error = tone.reinhard(backdrop + hinted * predicted.exp()) - tone.reinhard(backdrop + target)
    if cases.weights is not None:
        error = error * cases.weights
    coarse = F.avg_pool2d(error, 2)
    return {
        "picture": 10 * (error.square().mean((1, 2, 3)) + 1e-5).sqrt().mean(),
        "edges": 8 * (coarse.diff(dim=2).abs().mean() + coarse.diff(dim=3).abs().mean()),
        "flow": 0.3 * F.smooth_l1_loss(predicted, ratio, beta=0.3),
    }
