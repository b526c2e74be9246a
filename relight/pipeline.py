"""Sampling: flow matching from noise to the correction of a hint, with classifier-free guidance."""

import torch
from diffusers import DiffusionPipeline, FlowMatchEulerDiscreteScheduler
from torch import Tensor

from relight.conditions import Conditions
from relight.hints import Layer
from relight.transformer import LightTransformer
from unilight.flow import noise, sampled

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
    def around(cls, transformer: LightTransformer) -> RelightPipeline:
        return cls(transformer, FlowMatchEulerDiscreteScheduler())

    @torch.no_grad()
    def __call__(
        self, conditions: Conditions, steps: int = 1, guidance: float = 1.0, seed: int = 0
    ) -> Layer:
        photo = conditions.geometry.photo
        keep = torch.ones(len(photo), dtype=torch.bool, device=photo.device)

        def denoised(noisy: Tensor, sigma: Tensor) -> Tensor:
            clean = self.transformer(noisy, sigma, conditions, keep)
            if guidance == 1:
                return clean
            return torch.lerp(self.transformer(noisy, sigma, conditions, ~keep), clean, guidance)

        ratio = sampled(self.scheduler, denoised, noise(photo.shape, seed).to(photo.device), steps)
        return conditions.hinted.times(ratio.clamp(-MAX_LOG_RATIO, MAX_LOG_RATIO).exp())
