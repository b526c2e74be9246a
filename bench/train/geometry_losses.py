"""What the geometry decoder should read in a view, and how its reading is judged."""

import torch
import torch.nn.functional as F
from torch import Tensor

from bench.metrics import masked_mean
from bench.train.batches import Batch
from relight.decoder import Reading, log_level
from relight.filters import blurred, grey
from relight.geometry import FAR, dot
from unilight import tone

SKY_RELIEF = 3.0


def _interest(batch: Batch) -> Tensor:
    """Walls and floors fill most of a view, but people look at faces and at things with shape."""
    smooth = blurred(batch["normals"], 1, 2, 4)
    shaped = ((1 - dot(smooth, smooth)) / 0.08).clamp(0, 1)
    interest = 1 + shaped + batch["subject"] + 6 * batch["skin"]
    return interest / interest.mean((2, 3), keepdim=True) ** 0.7


def truth(batch: Batch) -> Batch:
    """The photo, what should be read in it, and how much each of its pixels counts."""
    solid = ((batch["sky"] < 0.02) & (batch["depth"] < 900)).float()
    clean, albedo = batch["clean"].clamp(max=tone.WHITE), batch["albedo"]
    # A black surface says nothing of its light, so its shading tends to the picture's typical one.
    typical = ((clean * solid).mean((2, 3), keepdim=True) + 1e-4) / (
        (albedo * solid).mean((2, 3), keepdim=True) + 1e-4
    )
    lit, paint = clean + 0.008 * typical, albedo + 0.008
    return {name: batch[name].clone() for name in ("photo", "normals", "roughness", "sky")} | {
        "relief": (batch["camera_z"] * batch["depth"].clamp(0.05, FAR).log()).asinh(),
        "log_shading": (lit / paint).clamp(min=0.01).log(),
        "log_level": (grey(lit) / grey(paint)).clamp(min=0.01).log(),
        "solid": solid,
        "sky_weight": torch.ones_like(solid),
        # Far things matter less to a light.
        "weight": solid * _interest(batch) / batch["depth"].clamp(min=1).sqrt(),
    }


def offset(error: Tensor, weights: Tensor) -> Tensor:
    return (error * weights).mean((2, 3), True) / (weights.mean((2, 3), True) + 1e-6)


def _length(vectors: Tensor, knee: float) -> Tensor:
    """Squared below the knee, where an uncertain feature is drawn faintly rather than left out."""
    return (dot(vectors, vectors) + knee**2).sqrt() - knee


def _slope_error(error: Tensor, weights: Tensor, octaves: int, knee: float) -> Tensor:
    """The size of an error's gradient, which keeps edges sharp and flat things flat."""
    terms = []
    for _ in range(octaves):
        across = weights[..., 1:].minimum(weights[..., :-1])
        down = weights[..., 1:, :].minimum(weights[..., :-1, :])
        terms.append(masked_mean(_length(error.diff(dim=3), knee), across))
        terms.append(masked_mean(_length(error.diff(dim=2), knee), down))
        error, weights = F.avg_pool2d(error, 2), -F.max_pool2d(-weights, 2)
    return torch.stack(terms).sum()


def geometry_losses(reading: Reading, views: Batch) -> dict[str, Tensor]:
    solid, weight = views["solid"], views["weight"]
    relief_error = reading.relief - views["relief"]
    # Depth is centred again when it is used, and a small error can change what the centre is.
    shift = offset(relief_error, weight)
    normal_error = reading.normals - views["normals"]
    level_error = log_level(reading.log_shading, views["photo"]) - views["log_level"]
    exposure_error, tint_error = (
        offset(level_error, solid),
        reading.log_shading - views["log_shading"],
    )
    seen, sky = weight.sqrt(), views["sky"].clamp(0, 1)
    return {
        "depth": masked_mean((relief_error - shift).abs(), seen) + 0.3 * shift.abs().mean(),
        "depth_slope": 1.2 * _slope_error(relief_error, weight, 5, 0.002),
        "normals": 2.0 * masked_mean(_length(normal_error, 0.1), weight),
        "normals_slope": 0.6 * _slope_error(normal_error, weight, 3, 0.1),
        "shading": masked_mean((level_error - exposure_error).abs(), seen)
        + 0.3 * exposure_error.abs().mean(),
        "shading_slope": 0.6 * _slope_error(level_error, seen, 4, 0.03),
        "tint": 0.4 * masked_mean((tint_error - grey(tint_error)).abs(), solid),
        "roughness": 0.3 * masked_mean((reading.roughness - views["roughness"]).abs(), solid),
        "sky": 0.7
        * F.binary_cross_entropy_with_logits(reading.sky_logit, sky, views["sky_weight"]),
        # Sky that is missed should at least be far, so that it takes little light.
        "sky_depth": 0.3 * (sky * (SKY_RELIEF - reading.relief).clamp(min=0)).mean(),
    }
