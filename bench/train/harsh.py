"""Hard shadows and bright reflections, which real photos have more of than our renders."""

import torch
from torch import Tensor

from bench.train.batches import Batch
from bench.train.gobos import gobo_light
from bench.train.photograph import uniform
from relight.filters import grey
from relight.geometry import canonical_points, dot, unit


def _shade(views: Batch) -> Tensor:
    """A gain with the sharp, slightly blue shadows of sunlight."""
    like = views["ambient"]
    sun = torch.cat([uniform(like, -1, 1), uniform(like, 0.2, 1, 2)], 1).flatten(1)
    passing = gobo_light(views, sun, 6 * uniform(like).flatten(1) ** 3)[:, 0]
    blue = like.new_tensor([0.8, 1, 1.3])[:, None, None] ** uniform(like, -0.5, 1)
    return torch.lerp(blue * uniform(like, -2.3, -0.7).exp(), like.new_ones(()), passing)


def _reflection(views: Batch) -> Tensor:
    """A softbox in a glossy subject, or its wider sheen on skin."""
    like, normals, is_person = views["ambient"], views["normals"], views["is_person"]
    view = unit(
        torch.nn.functional.pad(views["camera_z"], (0, 0, 0, 0, 2, 0))
        - canonical_points(views["depth"], views["camera_z"], views["extent"])
    )
    box = unit(torch.cat([uniform(like, -1, 1), uniform(like, -0.3, 1, 2)], 1))
    angle = dot(2 * dot(normals, view) * normals - view, box).clamp(-1, 1).acos()
    edge = uniform(like, 0.02, 0.15) + 0.12 * is_person
    inside = ((uniform(like, 0.1, 0.45) - angle) / edge).sigmoid()
    surface = torch.lerp(views["subject"].clamp(0, 1), 0.2 * views["skin"], is_person)
    return inside * surface * uniform(like, 0.2, 1.5) * (1 - views["sky"])


def graded(views: Batch) -> Batch:
    """A camera's curve adds contrast, to paint and shadows alike."""
    power = uniform(views["clean"], 0.9, 1.3)
    clean, albedo = (0.25 * (4 * views[name].clamp(min=0)) ** power for name in ("clean", "albedo"))
    return views | {"clean": clean, "albedo": albedo.clamp(max=1)}


def harshened(views: Batch, rate: float) -> Batch:
    """Each of the two is added to the ambient pictures of a share `rate` of the views."""
    like = views["ambient"]
    shade = torch.where(uniform(like) < rate, _shade(views), 1)
    reflection = _reflection(views) * (uniform(like) < rate)
    light = grey(like).clamp(0, 2).mean((2, 3), True) / (
        views["albedo"].mean((1, 2, 3), True) + 0.1
    )
    pictures = [name for name in ("ambient", "second") if name in views]
    return views | {name: (views[name] + reflection * light) * shade for name in pictures}
