"""The photo's own highlights, which hide the paint under them and show that it is glossy."""

from dataclasses import replace

import torch
from torch import Tensor

from relight.filters import blurred, dilated, grey, ramp, surface_blurred
from relight.geometry import Geometry
from relight.layers import frame_grid
from relight.surfaces import Surfaces, materials

PALEST = 0.95  # the most that a highlight moves toward the paint around it
MATTE = (0.7, 0.62)  # the decoder's roughness where a highlight becomes possible, and likely
POLISHED = 0.3  # the roughness of a thing that has highlights
BLACK = (0.07, 0.04)  # the albedo where paint begins to count as black, and does in full


def _around(geometry: Geometry, values: Tensor, weight: Tensor, *guides: Tensor) -> Tensor:
    sums = torch.cat([values * weight, weight], 1)
    relief = geometry.camera_z * geometry.depth.log()
    for spacing in (1, 2, 4, 8, 12):
        sums = surface_blurred(sums, relief, spacing, *guides)
    return sums[:, :-1] / sums[:, -1:]


def _things(geometry: Geometry) -> Surfaces:
    """Without regard to colour or slope, which a highlight would set apart."""
    return Surfaces(
        frame_grid(geometry.depth) * geometry.extent / 0.6,
        geometry.relief / 0.15,
        materials(geometry.features, geometry.depth) / 0.3,
    )


def without_glare(geometry: Geometry) -> Geometry:
    """Where the light is read as far above that on the same surface, vivid or black paint goes on.

    White paint is spared, since it is read as bright paint under ordinary light.
    """
    photo, level = geometry.photo + 0.002, grey(geometry.shading).log()
    chroma, paint = photo / grey(photo), (grey(geometry.albedo) + 0.005).log()
    bright = ramp(photo.amin(1, keepdim=True), 0.075, 0.375)
    weight = (1.01 - bright).square()
    hue, usual = _around(geometry, torch.cat([chroma, level], 1), weight, paint / 0.6).split(3, 1)
    under, dim = _around(geometry, torch.cat([paint, level], 1), weight.square()).split(1, 1)
    possible = ramp(geometry.roughness, *MATTE) * ramp(paint.exp(), 0.8, 0.6) * (1 - geometry.sky)
    clipped = ramp(dilated(photo.amax(1, keepdim=True), 1), 1, 1.5) * ramp(bright, 0, 0.33)

    whiteness, own = (each.amin(1, keepdim=True) for each in (hue, chroma))
    pale = ramp(own - whiteness, 0, 0.25) * ramp(whiteness, 0.625, 0.375) * possible
    on_vivid = pale * clipped * ramp(level - usual, 0.2, 0.6)  # skin is not, which spares teeth
    veil = ramp(under.exp(), *BLACK) * ramp(paint.exp(), 0.5, 0.35) * ramp(own, 0.75, 0.85)
    on_black = veil * possible * clipped * ramp(level - dim, 0.6, 1.1)

    # A whole thing shines if it has highlights and is mostly black or purer in colour than skin.
    paints = [ramp(own, 0.3, 0.15), ramp(paint.exp(), *BLACK)]
    traits = [*paints, on_vivid, on_black, geometry.roughness, ramp(own, 0.625, 0.375)]
    things = _things(geometry)
    painted, shining, roughness, vivid = things.mean(torch.cat(traits, 1)).split([2, 2, 1, 1], 1)
    polish = ramp(painted, 0.4, 0.55) * ramp(shining, 0.008, 0.022) * ramp(roughness, *MATTE)
    pure, black = ramp(things.mean(polish), 0.15, 0.45).split(1, 1)

    fainter = pure * pale * ramp(level - usual, -0.2, 0.1)
    washed = blurred(fainter.maximum(on_vivid * ramp(vivid, 0.4, 0.6)), 1)
    veiled = blurred(dilated(on_black, 1, 1), 1) * black
    tint = chroma / torch.lerp(chroma, hue, PALEST * washed)
    lightened = veiled * (paint - under).clamp(min=0)
    excess = torch.maximum(washed * (level - usual), veiled * (level - dim)).clamp(min=0)
    polished = geometry.roughness.clamp(max=POLISHED)
    return replace(
        geometry,
        shading=geometry.shading * tint * lightened.exp(),
        roughness=geometry.roughness.lerp(polished, pure.maximum(black)),
        evening=geometry.evening * (-excess - lightened).exp(),
    )
