"""From the transformer's answer for added lights to a layer that looks right at full size."""

import torch
from torch import Tensor

from relight.conditions import Conditions
from relight.filters import blurred, dilated, filled, grey, guided_blurred, ramp, surface_blurred
from relight.geometry import Geometry, dot
from relight.glare import POLISHED
from relight.hints import Layer

SHADOW_KEPT = 0.25  # of the hint's, in stops
OUTLINE_STEP = 0.2  # in canonical units
CURVED = (0.002, 0.008)  # the variance of nearby normals
TEXTURED = 0.8  # the share of a highlight that follows the photo's fine texture
NOISE = 0.003  # in linear values


def _without_steps(layer: Layer, conditions: Conditions) -> Layer:
    """Long shadows are marched at half size, which leaves steps where they meet an outline."""
    relief, own, hinted = conditions.geometry.relief, grey(layer.gain), grey(conditions.hinted.gain)
    passing = (own + 1e-12) / (hinted + 1e-12) * conditions.cues[:, :1].exp()
    near = ramp(dilated(relief, 1, 1) + dilated(-relief, 1, 1), OUTLINE_STEP, 2 * OUTLINE_STEP)
    weight, passing = 1.05 - near, passing.clamp(1e-3, 1).log()
    sums = torch.cat([passing * weight, weight], 1)
    for spacing in (1, 2):
        sums = surface_blurred(sums, relief, spacing)
    return layer.times((near * (sums[:, :1] / sums[:, 1:] - passing).clamp(max=1)).exp())


def _shining(layer: Layer, conditions: Conditions) -> Layer:
    """The network fades highlights, whose place it doubts. A polished thing needs them.

    Only on curves, since on a flat part a small error of slope would spread one into a smear.
    """
    geometry, hinted = conditions.geometry, conditions.hinted
    polish = ramp(geometry.roughness, 1.4 * POLISHED, POLISHED)
    if not polish.any():
        return layer
    smooth = blurred(geometry.normals, 1, 2, 4)
    shine = ramp(grey(hinted.glow) / (grey(hinted.gain * geometry.photo) + 1e-12), 0.05, 0.5)
    ratio = (grey(layer.gain) / (grey(hinted.gain) + 1e-12)).clamp(max=1)
    lit = filled(ratio, (1 - shine) * polish)  # as the network judged the rest of the thing
    kept = polish * shine * ramp(1 - dot(smooth, smooth), *CURVED)
    return layer.times(1 - kept).plus(hinted.times(kept * lit))


def _bolder(layer: Layer, conditions: Conditions, share: Tensor) -> Layer:
    """The network fades shadows that may be misplaced, and dims lights that may be blocked.

    That scores well but looks unlit, and breaks the meaning of intensity.
    """
    layer = layer.times((SHADOW_KEPT * conditions.cues[:, :1]).exp())
    hinted, answered = (
        grey(each.on(conditions.geometry.photo)) for each in (conditions.hinted, layer)
    )
    weights = share * hinted.clamp(max=float(hinted.quantile(0.95)))
    shortfall = ((weights * hinted).sum() + 1e-20) / ((weights * answered).sum() + 1e-20)
    return layer.times(1 + share * (shortfall.clamp(1, 2) - 1))


def _feathered(layer: Layer, geometry: Geometry) -> Layer:
    """An outline that the photo does not show is probably misplaced.

    There the nearer side fades into the light behind it, which itself stays as it is.
    """
    relief = geometry.relief
    front, behind = (
        ((dilated(sign * relief, 1, 2, 3) - sign * relief) / OUTLINE_STEP - 1).clamp(0, 1)
        for sign in (1, -1)
    )
    level, weight = (grey(layer.gain) + 1e-12).sqrt(), 1 + 4 * behind
    sums, guide = torch.cat([level * weight, weight], 1), (grey(geometry.photo) + NOISE).log() / 0.3
    for spacing in (1, 2, 3):
        sums = guided_blurred(sums, guide, spacing)
    soft = torch.lerp(level, sums[:, :1] / sums[:, 1:], blurred(front, 1, 2).minimum(front))
    return Layer(layer.gain * (soft / level).square(), layer.glow)


def _textured(layer: Layer, photo: Tensor) -> Layer:
    """Sheen that is only added lies on hair and cloth like fog. As a gain it keeps their grain."""
    gain = TEXTURED * layer.glow / (photo + NOISE)
    return Layer(layer.gain + gain, layer.glow - gain * photo)


def finished(layer: Layer, conditions: Conditions, share: Tensor) -> Layer:
    """`share` is how much of each pixel comes from added lights."""
    geometry = conditions.geometry
    layer = _shining(_without_steps(_bolder(layer, conditions, share), conditions), conditions)
    return _textured(_feathered(layer, geometry), geometry.photo)


def finished_reference(layer: Layer, conditions: Conditions) -> Layer:
    geometry = conditions.geometry
    return _textured(_feathered(layer, geometry), geometry.photo)
