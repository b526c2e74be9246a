"""New paint and a new sun for a rendered view, so that no view can be learnt by heart."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from bench.train.batches import Batch
from bench.train.photograph import painted, uniform
from relight.filters import blurred, grey
from relight.geometry import FAR, Geometry, canonical_points, dot, unit
from relight.hints import light_hint

PALEST = 0.9


def true_geometry(views: Batch) -> Geometry:
    """Its photo is the albedo, under even light."""
    return Geometry(
        photo=views["albedo"],
        shading=torch.ones_like(views["albedo"]),
        depth=views["depth"].clamp(0.05, FAR),
        features=views["extent"],  # which only the transformer would read
        **{
            name: views[name]
            for name in ("normals", "roughness", "sky", "subject", "camera_z", "extent")
        },
    )


def _material(views: Batch) -> Tensor:
    """A random choice of the view's materials, told apart by their roughness and colour."""
    like = views["albedo"]
    traits = torch.cat([(like + 0.1).log(), 8 * views["roughness"]], 1)
    phase = dot(traits, uniform(like, -1, 1, 4)) + uniform(like, 0, 7)
    return (2 * phase.sin()).clamp(0, 1)


def _pattern(views: Batch) -> Tensor:
    """Speckle, stripes or patches through the solid scene, so that they keep its perspective."""
    like = views["albedo"]
    points = canonical_points(views["depth"].clamp(max=8), views["camera_z"], views["extent"])
    axes = torch.randn(len(like), 3, 3, device=like.device) * uniform(like, channels=3)[..., 0]
    place = torch.einsum("bij,bjhw->bhwi", axes, points) * uniform(like, -1.5, 1).exp()
    noise = torch.randn(len(like), 1, 12, 12, 12, device=like.device)
    value = sum(
        F.grid_sample(noise, (place * scale)[:, None], "bilinear", "reflection", False)[:, 0]
        / scale**0.7
        for scale in (1, 2.7)
    )
    sharp = (value * uniform(like, 0, 3).exp()).tanh()
    return torch.lerp(sharp, blurred(sharp, 1), 0.7) * (views["depth"] < 4)


def repainted(views: Batch, rate: float) -> Batch:
    """A share `rate` of the views gets a new colour on some things, and a pattern on some."""
    like = views["albedo"]

    def colour(stops: float) -> Tensor:
        return uniform(like, -stops, stops / 2) + uniform(like, -1, 1, 3) * uniform(like) ** 2

    change = _material(views) * colour(1.8) * (uniform(like) < rate)
    change = change + _material(views) * _pattern(views) * colour(1) * (uniform(like) < rate / 2)
    change = change * (1 - views["sky"]) * (1 - views["skin"]).square()
    gain = change.exp().minimum((PALEST / (like + 0.03)).clamp(min=1))
    return painted(views, gain)


def sunlit(views: Batch, rate: float) -> Batch:
    """A share `rate` of the views gets a hard light, shaded on the true geometry."""
    rows = slice(-math.ceil(rate * len(views["ambient"])), None)
    like = views["ambient"][rows]
    true = true_geometry({name: planes[rows] for name, planes in views.items()})
    toward = unit(torch.cat([uniform(like, -1, 1), uniform(like, -0.1, 1, 2)], 1)).flatten(1)
    distance = 2 * 15 ** uniform(like).flatten()
    radius = distance * 0.2 * uniform(like).flatten() ** 3
    sun = light_hint(true, toward * distance[:, None], radius).layer.on(true.photo)
    warmth = like.new_tensor([1.15, 1, 0.8])[:, None, None] ** uniform(like, -0.3, 1)
    sun = (
        0.25
        * warmth
        * sun
        / (grey(sun).mean((2, 3), True) + 0.02 / distance.view(-1, 1, 1, 1) ** 2)
    )
    fill = uniform(like, -2.8, -0.5).exp().lerp(like.new_ones(()), true.sky)
    lit = {name: views[name].clone() for name in ("ambient", "second") if name in views}
    for picture in lit.values():
        picture[rows] = fill * picture[rows] + sun
    return views | lit
