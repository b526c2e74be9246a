"""Maps that have given harmonics and are positive everywhere, which a sum of harmonics is not."""

import torch
from torch import Tensor

from unilight import harmonics
from unilight.sphere import directions, mean_radiance, shrunk, solid_angles

FIT_HEIGHT = 24
NEWTON_STEPS = 12
FLOOR = 0.02  # the share of even light in a smooth map
GREEN_DOUBT = (
    0.6  # light seldom varies from green to magenta, so most of that is an estimate's error
)


def _exponents(prior: Tensor, sh: Tensor, ridge: float) -> Tensor:
    """B x 3 x K weights of the harmonics above the first. The problem is convex."""
    terms = harmonics.EVEN * harmonics.basis(directions(FIT_HEIGHT))[1 : sh.shape[1]].flatten(1).T
    wanted = (sh[:, 1:] / sh[:, :1]).mT
    log_prior = (shrunk(prior, FIT_HEIGHT) * solid_angles(FIT_HEIGHT) + 1e-12).log().flatten(2)
    products = (terms[:, :, None] * terms[:, None]).flatten(1)
    weights, stiffness = torch.zeros_like(wanted), ridge * torch.eye(terms.shape[1])
    for _ in range(NEWTON_STEPS):
        shares = (log_prior + weights @ terms.T).softmax(2)
        mean = shares @ terms
        curvature = (shares @ products).unflatten(2, (mean.shape[2], -1)) + stiffness
        curvature = curvature - mean[..., None] * mean[..., None, :]
        step = torch.linalg.solve(curvature, wanted - mean - ridge * weights)
        weights = weights + step / (step.norm(dim=2, keepdim=True) / 0.6).clamp(min=1)
    return weights


@torch.autocast("cpu", enabled=False)
def matched(prior: Tensor, sh: Tensor, ridge: float) -> Tensor:
    """The maps nearest to `prior` in relative entropy that have about these B x K x 3 coefficients.

    `ridge` holds back the change, and gives an answer where no map has them.
    """
    sh = harmonics.levelled(torch.cat([sh[:, :1].clamp(min=0.05), sh[:, 1:]], 1))
    terms = harmonics.EVEN * harmonics.basis(directions(prior.shape[2]))[1 : sh.shape[1]]
    weights = _exponents(prior, sh, ridge)
    weights[:, 1].lerp_(weights[:, ::2].mean(1), GREEN_DOUBT)
    exponent = torch.einsum("bck,khw->bchw", weights, terms)
    maps = prior * (exponent - exponent.amax((2, 3), keepdim=True)).exp()
    means = mean_radiance(maps.flatten(0, 1)[:, None]).view(-1, 3, 1, 1)
    return maps / means * sh[:, 0, :, None, None] / harmonics.EVEN


def smooth_maps(sh: Tensor, height: int) -> Tensor:
    """The most even maps with these coefficients, at a mean radiance of 1."""
    maps = matched(torch.ones(len(sh), 3, height, 2 * height), sh, ridge=0.03)
    return maps.lerp(maps.mean((2, 3), keepdim=True), FLOOR)
