"""Added lights, with targets mixed from linear layers (Eq. 12)."""

from dataclasses import replace

import torch
from torch import Tensor

from bench.train.batches import Batch
from bench.train.cases import Cases, Reader, rows_of
from bench.train.photograph import exposed, photographed, uniform, with_skin
from bench.views import LIGHTS
from relight.conditions import Lighting, mixed
from relight.edit import MAX_DISTANCE
from relight.geometry import FAR, Geometry, unit
from relight.hints import Layer, light_hint

CASES = LIGHTS + 1  # of each view: every light alone at unit white, then a random mixture


def _lighting(views: Batch, order: Tensor) -> Lighting:
    """CASES edits of each view. `order` is CASES x LIGHTS: which light fills each block."""
    count, device = len(views["position"]), order.device
    ambient, power = (
        torch.zeros(count, CASES, 3, device=device),
        torch.zeros(count, CASES, LIGHTS, 3, device=device),
    )
    power[:, :-1, 0] = 1

    def draw(*shape: int) -> Tensor:
        return torch.rand(count, *shape, device=device)

    color = (0.05 + draw(LIGHTS, 3)) ** (1.5 * draw(LIGHTS, 1))
    switched_on = torch.arange(LIGHTS, device=device)[:, None] <= LIGHTS * draw(1, 1)
    power[:, -1] = (
        color
        / color.amax(2, keepdim=True)
        * (3 * draw(LIGHTS, 1) - 2).exp()
        * views["intensity"][..., None]
        * switched_on
    )
    ambient[:, -1] = (1.3 * draw(1) - 0.2).clamp(min=0) * (1 - 0.5 * draw(1) ** 3 * draw(3))
    position, radius = (views[name][:, order].flatten(0, 1) for name in ("position", "radius"))
    return Lighting(ambient.flatten(0, 1), position, power.flatten(0, 1), radius)


def _near_flash(views: Batch, geometry: Geometry) -> Batch:
    """A flashed view's first two lights move near its flash, and are shaded on the true geometry.

    Few rendered lights lie so near the photo's own, which is where the hint's second guess is best.
    """
    rows = views["flash"].flatten(1).any(1)
    if not rows.any():
        return views
    true = replace(
        geometry,
        photo=views["albedo"],
        shading=torch.ones_like(views["albedo"]),
        depth=views["depth"].clamp(0.05, FAR),
        **{name: views[name] for name in ("normals", "roughness", "sky")},
    )
    true, flash = rows_of(true, rows), views["flash"][rows]
    views = views | {name: views[name].clone() for name in ("lights", "position", "intensity")}
    for index in range(2):
        distance = 3 * (MAX_DISTANCE / 3) ** uniform(flash).flatten(1)
        position = distance * unit(flash + 0.3 * torch.randn_like(flash)).flatten(1)
        picture = light_hint(true, position, views["radius"][rows, index]).layer.on(true.photo)
        views["lights"][rows, index] = picture * distance.square()[..., None, None]
        views["position"][rows, index] = position
        views["intensity"][rows, index] = distance.square()[:, 0]
    return views


@torch.no_grad()
def light_cases(read: Reader, batch: Batch) -> Cases:
    """CASES edits of each view, in a row."""
    views = photographed(exposed(with_skin(batch)))
    geometry = read(views["photo"], views)
    views = _near_flash(views, geometry)
    hint = light_hint(
        geometry.repeated(LIGHTS), views["position"].flatten(0, 1), views["radius"].flatten()
    )
    blocks = torch.arange(LIGHTS, device=geometry.photo.device)
    order = (torch.arange(CASES, device=blocks.device)[:, None] + blocks) % LIGHTS
    lighting = _lighting(views, order)
    # No photo tells how bright or tinted its light was, so the target takes on that error.
    solid = (1 - views["sky"]) * (1 - geometry.sky)
    seen, true = (
        (albedo * solid).mean((2, 3), keepdim=True) + 1e-3
        for albedo in (geometry.albedo, views["albedo"])
    )
    lights = views["lights"] / views["intensity"][..., None, None, None] * (seen / true)[:, None]
    gain, glow, cues, lights = (
        part.unflatten(0, (-1, LIGHTS))[:, order].flatten(0, 1)
        for part in (hint.layer.gain, hint.layer.glow, hint.cues, lights.flatten(0, 1))
    )
    conditions = mixed(geometry.repeated(CASES), lighting, Layer(gain, glow), cues)
    present = conditions.geometry.photo * lighting.ambient[..., None, None]
    weights = 1 + 0.3 * views["subject"] + views["skin"]
    return Cases(
        conditions,
        present + (lights * lighting.power[..., None, None]).sum(1),
        weights=(weights / weights.mean((2, 3), keepdim=True)).repeat_interleave(CASES, 0),
    )
