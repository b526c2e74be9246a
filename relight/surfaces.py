"""Soft groups of pixels that belong together, however far apart they lie in the frame."""

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.layers import resized

SEEDS = 12  # along each side of the frame
MATERIALS = 12  # principal components of the backbone's features


def materials(features: Tensor, like: Tensor) -> Tensor:
    """What one photo's things are made of. Unrelated ones lie about 1 apart, in any light."""
    tokens = F.normalize(features[0].flatten(1).float(), dim=0)
    _, sizes, places = torch.linalg.svd(tokens - tokens.mean(1, keepdim=True), full_matrices=False)
    chief = (sizes[:, None] * places)[:MATERIALS]
    return resized(chief.unflatten(1, features.shape[2:])[None], like)


class Surfaces:
    """Each pixel of one photo joins the seeds that are within about 1 of it in every trait."""

    def __init__(self, *traits: Tensor) -> None:
        joined = torch.cat(traits, 1)
        seeds = F.interpolate(joined, (SEEDS, SEEDS), mode="nearest-exact")[0].flatten(1)
        nearness = torch.addmm(-seeds.square().sum(0), joined[0].flatten(1).T, seeds, alpha=2)
        # The floor keeps denormal numbers, which are slow, out of the products below.
        self._shares = nearness.sub_(nearness.amax(1, keepdim=True)).clamp_(min=-25).softmax(1)

    def mean(self, values: Tensor, weights: Tensor | None = None) -> Tensor:
        """At each pixel, the mean over its surface."""
        weights = torch.ones_like(values[:, :1]) if weights is None else weights + 1e-6
        sums = torch.cat([values * weights, weights], 1)[0].flatten(1) @ self._shares
        return (sums[:-1] / sums[-1] @ self._shares.T).unflatten(1, values.shape[2:])[None]
