"""Neighbourhood operations on B x C x H x W pictures at working size."""

import torch
import torch.nn.functional as F
from torch import Tensor


def _neighbours(image: Tensor, spacing: int) -> Tensor:
    """B x C x 3 x 3 x H x W, as a view."""
    padded = F.pad(image, (spacing,) * 4, "replicate")
    return padded.unfold(2, image.shape[2], spacing).unfold(3, image.shape[3], spacing)


def guided_blurred(image: Tensor, guide: Tensor, spacing: int) -> Tensor:
    """One pass of a binomial blur that stops where the guide changes by more than about 1."""
    unlike = (_neighbours(guide, spacing) - guide[:, :, None, None]).square_().sum(1, keepdim=True)
    taps = 2 - torch.arange(-1, 2, device=image.device).abs()
    weights = (taps[:, None] * taps)[..., None, None] / (1 + unlike).square_()
    return (_neighbours(image, spacing) * weights).sum((2, 3)) / weights.sum((2, 3))


def surface_blurred(image: Tensor, relief: Tensor, spacing: int, *guides: Tensor) -> Tensor:
    """Stops at depth edges, and at those of any guides."""
    return guided_blurred(image, torch.cat([relief / (0.04 + 0.03 * spacing), *guides], 1), spacing)


def blurred(image: Tensor, *spacings: int) -> Tensor:
    """Binomial passes. Spacings that double from 1 make a Gaussian about as wide as the last."""
    for spacing in spacings:
        for axis in (2, 3):
            before, here, after = _shifted(image, axis, spacing)
            image = torch.lerp(here, (before + after) / 2, 0.5)
    return image


def dilated(image: Tensor, *spacings: int) -> Tensor:
    """The maximum within the sum of the spacings, if each is at most about twice those before."""
    for spacing in spacings:
        for axis in (2, 3):
            before, here, after = _shifted(image, axis, spacing)
            image = torch.maximum(here, torch.maximum(before, after))
    return image


def _shifted(image: Tensor, axis: int, spacing: int) -> list[Tensor]:
    padding = (0, 0, spacing, spacing) if axis == 2 else (spacing, spacing, 0, 0)
    padded = F.pad(image, padding, "replicate")
    return [padded.narrow(axis, start * spacing, image.shape[axis]) for start in range(3)]


def grey(image: Tensor) -> Tensor:
    return image.mean(1, keepdim=True)


def ramp(values: Tensor, zero: float, one: float) -> Tensor:
    """0 at `zero` and 1 at `one`, in a straight line between them and level beyond."""
    return ((values - zero) / (one - zero)).clamp(0, 1)


def filled(image: Tensor, weights: Tensor) -> Tensor:
    """Where weights fall short of 1, values flow in from ever wider surroundings."""
    if max(image.shape[2:]) == 1:
        return image
    weights = weights.clamp(1e-12, 1)
    sums, total = (F.avg_pool2d(part, 2, ceil_mode=True) for part in (image * weights, weights))
    coarse = filled(sums / total, (3 * total).clamp(max=1))
    return torch.lerp(F.interpolate(coarse, image.shape[2:], mode="bilinear"), image, weights)
