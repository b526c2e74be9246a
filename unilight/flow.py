"""Flow matching's sampling loop, for networks that predict the clean picture."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from diffusers import FlowMatchEulerDiscreteScheduler
from torch import Tensor


def noise(shape: Sequence[int], seed: int) -> Tensor:
    """Drawn on the CPU, so that a seed means the same on every device."""
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


def sampled(
    scheduler: FlowMatchEulerDiscreteScheduler,
    denoised: Callable[[Tensor, Tensor], Tensor],
    x: Tensor,
    steps: int,
) -> Tensor:
    """From noise `x`. `denoised` takes it and a sigma for each row, which falls from 1."""
    own = type(scheduler).from_config(scheduler.config)  # it counts steps, so calls cannot share it
    own.set_timesteps(sigmas=np.linspace(1, 1 / steps, steps).tolist(), device=x.device)
    for timestep, sigma in zip(own.timesteps, own.sigmas, strict=False):
        x = own.step((x - denoised(x, sigma.expand(len(x)))) / sigma, timestep, x).prev_sample
    return x
