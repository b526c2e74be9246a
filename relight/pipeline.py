"""Sampling: flow matching from noise to the correction of a hint, with classifier-free guidance."""

import numpy as np
import torch
from diffusers import DiffusionPipeline, FlowMatchEulerDiscreteScheduler

from relight.conditions import Conditions
from relight.hints import Layer
from relight.transformer import LightTransformer

MAX_LOG_RATIO = 4.0


class RelightPipeline(DiffusionPipeline):
    transformer: LightTransformer
    scheduler: FlowMatchEulerDiscreteScheduler

    def __init__(
        self, transformer: LightTransformer, scheduler: FlowMatchEulerDiscreteScheduler
    ) -> None:
        super().__init__()
        self.register_modules(transformer=transformer, scheduler=scheduler)

    @classmethod
    def around(cls, transformer: LightTransformer) -> "RelightPipeline":
        return cls(transformer, FlowMatchEulerDiscreteScheduler())

    @torch.no_grad()
    def __call__(
        self, conditions: Conditions, steps: int = 1, guidance: float = 1.0, seed: int = 0
    ) -> Layer:
        photo = conditions.geometry.photo
        scheduler = type(self.scheduler).from_config(
            self.scheduler.config
        )  # it counts steps, so calls cannot share one
        scheduler.set_timesteps(
            sigmas=np.linspace(1, 1 / steps, steps).tolist(), device=photo.device
        )
        ratio = torch.randn(photo.shape, generator=torch.Generator().manual_seed(seed)).to(
            photo.device
        )
        keep = torch.ones(len(photo), dtype=torch.bool, device=photo.device)
        for timestep, sigma in zip(scheduler.timesteps, scheduler.sigmas, strict=False):
            sigmas = sigma.expand(len(photo))
            clean = self.transformer(ratio, sigmas, conditions, keep)
            if guidance != 1:
                clean = torch.lerp(
                    self.transformer(ratio, sigmas, conditions, ~keep), clean, guidance
                )
            ratio = scheduler.step((ratio - clean) / sigma, timestep, ratio).prev_sample
        return conditions.hinted.times(ratio.clamp(-MAX_LOG_RATIO, MAX_LOG_RATIO).exp())
