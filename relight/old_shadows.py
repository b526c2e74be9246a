"""The photo's own cast shadows, on walls, floors and other plain surfaces.

The decoder finds their outline but only part of their depth, and none of their colour. The rest
would stay as dark paint.
"""

from dataclasses import replace

import torch
from torch import Tensor

from relight.filters import blurred, dilated, grey, guided_blurred, ramp, surface_blurred
from relight.geometry import Geometry, dot
from relight.layers import frame_grid
from relight.surfaces import Surfaces, materials

FLAT = 0.16  # the variance of a surface's normals at which it stops counting as plain
MILD = 0.4  # in log brightness
CREASE = (0.08, 0.2)  # how far normals turn where surfaces begin to meet, and surely do
NOISE = (0.008, 0.024)  # in linear values: what is darker holds too little to lift
MOST = 1.1  # in log albedo: the largest correction
UNIFORM, CLUTTER = 0.25, (0.55, 0.3)  # in log albedo: how much one paint varies, and clutter


def _surfaces(geometry: Geometry) -> Surfaces:
    """Colour counts for little, since a shadow has its own."""
    colour = (geometry.photo + 0.003).log()
    return Surfaces(
        frame_grid(colour) * geometry.extent / 0.7,
        geometry.relief / 0.3,
        geometry.normals / 0.35,
        colour - grey(colour),
        materials(geometry.features, colour) / 0.6,
    )


def _plainness(geometry: Geometry, surfaces: Surfaces) -> Tensor:
    """Never the subject, whose shades are its form and features."""
    normals, subject = surfaces.mean(torch.cat([geometry.normals, geometry.subject], 1)).split(3, 1)
    astray = dot(geometry.normals - normals, geometry.normals - normals)
    flat = ramp(surfaces.mean(astray), FLAT, FLAT / 2) * ramp(astray, 2 * FLAT, FLAT)
    return flat * ramp(subject, 0.7, 0.4) * (1 - geometry.sky)


def _contact(geometry: Geometry) -> Tensor:
    """Where surfaces meet. That is dark in any light, and things would float without it."""
    relief, fine = geometry.relief, geometry.normals
    for spacing in (1, 2):
        fine = surface_blurred(fine, relief, spacing)
    broad = fine
    for spacing in (2, 4, 8):
        broad = surface_blurred(broad, relief / 3, spacing)
    return ramp(blurred(dot(broad - fine, broad - fine).sqrt(), 1, 2), *CREASE)


def _legible(geometry: Geometry) -> Tensor:
    brightness = grey(geometry.photo)
    for spacing in (1, 2, 4):
        brightness = surface_blurred(brightness, geometry.relief, spacing)
    return ramp(brightness, *NOISE)


def _missing(geometry: Geometry, surfaces: Surfaces, shade: Tensor) -> tuple[Tensor, Tensor]:
    """How much darker the paint is read than in the light, and how much it varies in the light."""
    paint, outlines = (geometry.albedo + 0.01).log(), (grey(geometry.photo) + 0.003).log() / 0.25
    for spacing in (1, 2):
        paint = guided_blurred(paint, outlines, spacing)
    moments = surfaces.mean(torch.cat([paint, paint.square()], 1), ramp(shade, 0.3, 0.05))
    lit, squares = moments.chunk(2, 1)
    return lit - paint, grey(squares - lit.square()).clamp(min=0).sqrt()


def _remainder(surfaces: Surfaces, shadow: Tensor, missing: Tensor, variety: Tensor) -> Tensor:
    """What the shadow accounts for. A patch that lacks much more than that is dark paint."""
    # Under patterned paint it is in step with the shadow.
    product, square = surfaces.mean(torch.cat([missing * shadow, shadow.square()], 1)).split(3, 1)
    slope = product / (square + 0.004)
    in_step = shadow * slope * ramp(grey(slope), 2, 1.2) * ramp(grey(slope), -0.15, 0)
    # Uniform paint is simply carried through the shadow and over its edge.
    wide = blurred(dilated(shadow, 1), 1)
    share = grey(missing) / (wide + 0.05)
    uniform = ramp(variety, UNIFORM, UNIFORM / 2) * ramp(share, 1.8, 1) * ramp(share, -0.5, -0.2)
    return torch.lerp(in_step, missing, uniform * ramp(wide, 0, 0.25)).clamp(-MOST, MOST)


def without_old_shadows(geometry: Geometry) -> Geometry:
    """One photo's shadows become all shading, and its `evening` lifts them and dims hot spots."""
    surfaces, level = _surfaces(geometry), grey(geometry.shading).log()
    lit = surfaces.mean(level, ((level - surfaces.mean(level)) / 0.1).sigmoid())
    shade, legible = (lit - level).clamp(min=0), _legible(geometry)
    # Mild shade is left alone, since it tells the transformer of hidden shape.
    is_shadowed = ramp(surfaces.mean((legible * shade) ** 4) ** 0.25, MILD / 2, 1.5 * MILD)
    missing, variety = _missing(geometry, surfaces, shade)
    plain = _plainness(geometry, surfaces) * (1 - _contact(geometry))
    plain = plain * legible * ramp(variety, *CLUTTER)
    remainder = _remainder(surfaces, shade * is_shadowed, missing, variety)
    shading = geometry.shading * (-plain * remainder).exp()
    shading = shading * (geometry.photo / shading).amax(1, keepdim=True).clamp(min=1)
    lift = lit - grey(shading).log()
    evening = plain * (lift.clamp(0, 2 * MOST) * is_shadowed + (lift + MILD).clamp(max=0))
    return replace(geometry, shading=shading, evening=evening.exp())
