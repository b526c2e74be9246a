"""How pictures and geometry are scored, in training and in evaluation alike."""

import numpy as np
import torch
from numpy.typing import ArrayLike
from scipy.stats import bootstrap
from torch import Tensor
from torchmetrics.functional.image import peak_signal_noise_ratio

from unilight.tone import reinhard

TARGET_LEVEL = 0.25


def level(linear: Tensor) -> Tensor:
    """The exposure that brings each picture's mean to TARGET_LEVEL, with hot spots capped."""
    mean = linear.mean((1, 2, 3), keepdim=True) + 1e-9
    return TARGET_LEVEL / (torch.minimum(linear, 8 * mean).mean((1, 2, 3), keepdim=True) + 1e-9)


def psnr(linear: Tensor, target: Tensor) -> Tensor:
    """Per picture, through Reinhard and sRGB."""
    return peak_signal_noise_ratio(
        reinhard(linear), reinhard(target), 1.0, reduction="none", dim=(1, 2, 3)
    ).reshape(-1)


def best_exposed(linear: Tensor, target: Tensor) -> Tensor:
    """Each picture at its best single exposure, found by ternary search over 12 stops."""
    start = linear * level(linear) / level(target)
    low, high = (torch.full_like(start[:, :1, :1, :1], stops) for stops in (-6.0, 6.0))
    for _ in range(14):
        darker, brighter = torch.lerp(low, high, 0.45), torch.lerp(low, high, 0.55)
        go_darker = (psnr(start * 2**darker, target) > psnr(start * 2**brighter, target))[
            :, None, None, None
        ]
        low, high = torch.where(go_darker, low, darker), torch.where(go_darker, brighter, high)
    return start * 2 ** ((low + high) / 2)


def fitted_psnr(linear: Tensor, target: Tensor) -> Tensor:
    return psnr(best_exposed(linear, target), target)


def balanced_psnr(linear: Tensor, target: Tensor) -> Tensor:
    """At the best exposure and white balance."""
    channels = fitted_psnr(*(each.flatten(0, 1)[:, None] for each in (linear, target)))
    return -10 * (10 ** (-channels / 10)).view(-1, 3).mean(1).log10()


def interval(
    values: ArrayLike, scenes: ArrayLike | None = None, digits: int = 2
) -> list[float] | None:
    """The mean's 95% bootstrap interval, or None for too few scenes.

    `scenes` names each value's scene, if some share one. They are alike, so are drawn together.
    """
    names = np.arange(np.size(values)) if scenes is None else scenes
    _, numbers, counts = np.unique(names, return_inverse=True, return_counts=True)
    if len(counts) < 5:
        return None
    found = bootstrap(
        [np.bincount(numbers, np.asarray(values)), counts],
        lambda sums, counts, axis: sums.sum(axis) / counts.sum(axis),
        paired=True,
        method="percentile",
        random_state=0,
    )
    return [round(float(end), digits) for end in found.confidence_interval]


def masked_mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).mean() / (weights.mean() + 1e-6)


def normal_error_degrees(normals: Tensor, truth: Tensor, solid: Tensor) -> Tensor:
    return masked_mean((normals * truth).sum(1, keepdim=True).clamp(-1, 1).acos().rad2deg(), solid)


def relative_depth_error(depth: Tensor, truth: Tensor) -> float:
    """The mean absolute error as a share of the truth, after matching the median ratio."""
    ratio = depth / truth
    return float((ratio / ratio.median() - 1).abs().mean())
