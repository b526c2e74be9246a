"""A reference's light, split into keys, which cast shadows, and the soft rest."""

from dataclasses import dataclass, replace

import torch
import torch.nn.functional as F
from torch import Tensor

from unilight.moments import smooth_maps
from unilight.sphere import directions, mean_radiance, resampled, shrunk, solid_angles, yawed

KEYS = 2
HEIGHT, REST_HEIGHT = 64, 16
SOFT_LEVEL = 1.5  # in mean radiances: what lies above it may belong to a key
KEY_COSINES = (0.6, 0.8)  # a key gathers light from none to all between these


@dataclass(frozen=True, eq=False)
class Probe:
    """A batch of lights with a mean radiance of 1."""

    direction: Tensor  # B x KEYS x 3
    power: Tensor  # B x KEYS x 3: the value of a white surface that faces the key
    spread: Tensor  # B x KEYS: about its angular radius
    rest: Tensor  # B x 3 x REST_HEIGHT x 2 REST_HEIGHT
    tokens: Tensor  # UniLight's

    @classmethod
    def of_map(cls, envmap: Tensor, tokens: Tensor) -> Probe:
        rest = resampled(envmap, HEIGHT)
        rest, keys = rest / mean_radiance(rest), []
        toward, areas = directions(HEIGHT), solid_angles(HEIGHT)
        coarse = directions(REST_HEIGHT).flatten(1)
        nearness = (25 * (coarse.T @ coarse - 1)).exp()
        for _ in range(KEYS):
            excess = rest * (1 - SOFT_LEVEL / rest.mean(1, keepdim=True).clamp(min=SOFT_LEVEL))
            gathered = shrunk(excess * areas, REST_HEIGHT).mean(1).flatten(1) @ nearness
            peak = coarse.T[gathered.argmax(1)]
            low, high = KEY_COSINES
            cosine = torch.einsum("bc,chw->bhw", peak, toward)[:, None]
            own = excess * ((cosine - low) / (high - low)).clamp(0, 1)
            power = (own * areas).sum((2, 3))
            moment = (own.mean(1, keepdim=True) * areas * toward).sum((2, 3)) + 1e-9 * peak
            focus = moment.norm(dim=1) / (power.mean(1) + 1e-9)
            spread = 2 * (1 - focus).clamp(min=0).sqrt()
            keys.append((F.normalize(moment), power / torch.pi, spread))
            rest = (rest - own).clamp(min=0)
        direction, power, spread = (torch.stack(part, 1) for part in zip(*keys, strict=True))
        return cls(direction, power, spread, shrunk(rest, REST_HEIGHT), tokens)

    @classmethod
    def of_harmonics(cls, sh: Tensor, tokens: Tensor) -> Probe:
        return cls.of_map(smooth_maps(sh, HEIGHT // 2), tokens)

    def turned(self, degrees: float) -> Probe:
        """After the camera turns right."""
        angle = torch.tensor(degrees).deg2rad()
        x, y, z = self.direction.unbind(2)
        direction = [x * angle.cos() + z * angle.sin(), y, z * angle.cos() - x * angle.sin()]
        return replace(self, direction=torch.stack(direction, 2), rest=yawed(self.rest, degrees))

    def softened(self, softness: float) -> Probe:
        return replace(self, spread=self.spread * 3 ** min(softness, 0) + 0.5 * max(softness, 0))
