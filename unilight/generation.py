"""Sampling HDR maps for embedded lights."""

import torch
from diffusers import DiffusionPipeline, FlowMatchEulerDiscreteScheduler
from torch import Tensor

from unilight import map_code
from unilight.devices import fast_precision
from unilight.flow import noise, sampled
from unilight.generator import MapGenerator
from unilight.moments import matched, smooth_maps
from unilight.sphere import directions, mean_radiance, resampled

STEPS = 12
MATCHED_HARMONICS = 9  # those that a matte surface shows
RIDGE = 0.05
POLE = 0.05  # in radians: rows within it are evened, or they would show as a star


def hint_of(sh: Tensor, height: int) -> Tensor:
    return map_code.log_code(smooth_maps(sh, height))


class MapPipeline(DiffusionPipeline):
    generator: MapGenerator
    scheduler: FlowMatchEulerDiscreteScheduler

    def __init__(self, generator: MapGenerator, scheduler: FlowMatchEulerDiscreteScheduler) -> None:
        super().__init__()
        self.register_modules(generator=generator, scheduler=scheduler)

    @classmethod
    def around(cls, generator: MapGenerator) -> MapPipeline:
        return cls(generator, FlowMatchEulerDiscreteScheduler())

    @torch.no_grad()
    def __call__(
        self, tokens: Tensor, sh: Tensor, height: int, seed: int = 0, match: bool = True
    ) -> Tensor:
        """B x 3 x height x 2 height on the CPU, at a mean radiance of 1.

        With `match`, each sample is shaded toward `sh`, so that all seeds light a subject alike.
        """
        device, rows = self.generator.device, self.generator.config.height
        start = noise((len(tokens), map_code.CHANNELS, rows, 2 * rows), seed).to(device)
        given = tokens.to(device), hint_of(sh, rows).to(device)
        with fast_precision(device):
            code = sampled(self.scheduler, lambda *x: self.generator(*x, *given), start, STEPS)
        maps = map_code.decoded(code.cpu(), min(height, map_code.FOCUS_HEIGHT))
        maps = resampled(matched(maps, sh[:, :MATCHED_HARMONICS], RIDGE) if match else maps, height)
        near_pole = (-((directions(height)[::2, :, :1].norm(dim=0) / POLE) ** 4)).exp()
        maps = maps.lerp(maps.mean(3, keepdim=True), near_pole)
        return maps / mean_radiance(maps)
