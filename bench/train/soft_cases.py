"""One key light made larger or smaller over constant ambient light (Eq. 6)."""

import torch

from bench.train.batches import Batch
from bench.train.cases import Cases, Reader
from bench.train.gobos import gobo_light
from bench.train.photograph import exposure, recorded, uniform, varied
from relight.conditions import Lighting, conditions_for
from relight.softness import SPREAD_DEGREES
from unilight import tone

SOFT_CASES = 2  # of each view: its light at each of the two other sizes
JOINT_RATE = 0.1
GOBO_RATE = 0.45
FILL = (0.06, 0.6)  # the range of the ambient light's mean, as a share of the key's


@torch.no_grad()
def soft_cases(read: Reader, batch: Batch, joint_rate: float = JOINT_RATE) -> Cases:
    views = varied(batch)
    keys, even = torch.cat([views["lights"][:, :1], views["spreads"]], 1), views["even"].clamp(0)
    solid, (low, high) = 1 - views["sky"], FILL
    key_level, even_level = (
        (part * solid).mean((1, 2, 3), True) + 1e-4 for part in (keys[:, 0], even)
    )
    tint = even.new_tensor([0.75, 0.9, 1.2])[:, None, None] ** uniform(even, -0.3, 1)
    fill = even * tint * low * (high / low) ** uniform(even) * key_level / even_level
    passing = gobo_light(views, views["position"][:, 0], views["spread_degrees"])
    pictures = keys * torch.where(uniform(even)[:, None] < GOBO_RATE, passing, 1) + fill[:, None]
    pictures = (pictures * exposure(pictures[:, 0], views)[:, None]).clamp(max=tone.WHITE)

    rows = torch.arange(len(even), device=even.device)[:, None]
    start = even.new_tensor([0.45, 0.25, 0.3]).multinomial(len(even), True)[:, None]
    ends = (start + 1 + torch.arange(SOFT_CASES, device=even.device)) % 3
    clean, degrees = pictures[rows, start], views["spread_degrees"]
    photo = recorded(clean[:, 0], views["depth"])
    # The photo's noise and blur are carried over, so that only the light differs.
    target = (photo[:, None] * (pictures[rows, ends] + 0.004) / (clean + 0.004)).flatten(0, 1)
    softness = ((degrees[rows, ends] - degrees[rows, start]) / SPREAD_DEGREES).clamp(-1, 1)

    ambient = torch.where(uniform(target) < joint_rate, uniform(target, 0.3, 1.2), 1)
    lighting = Lighting.without_lights(ambient.flatten(1).expand(-1, 3), softness.flatten())
    conditions = conditions_for(read(photo, views).repeated(SOFT_CASES), lighting)
    # These changes are small, and would otherwise be drowned by the other kinds of case.
    return Cases(conditions, ambient * target, weights=torch.full_like(ambient, 2))
