"""Visible fixtures switched off and on, among others that count as ambient (Eq. 4)."""

import torch
import torch.nn.functional as F
from torch import Tensor

from bench.train.batches import Batch
from bench.train.cases import Cases, Reader, joined, rows_of
from bench.train.photograph import exposure, recorded, uniform, varied
from relight.conditions import Lighting, conditions_for
from relight.filters import blurred, dilated
from relight.lamp_hints import POOL, lamp_hint, pool_level
from relight.layers import resized
from unilight import tone

LIT_RATE = 0.55
JOINT_RATE = 0.12
BRIGHTEST = 60.0  # past this a bulb's glare would fill the frame


def _log_uniform(like: Tensor, low: float, high: float) -> Tensor:
    return low * (high / low) ** uniform(like)


def _lamp_colours(like: Tensor) -> Tensor:
    warm = like.new_tensor([1, 0.72, 0.42])[:, None, None] ** uniform(like, -0.4, 1.4)
    colour = torch.where(uniform(like) < 0.07, uniform(like, 0.1, 1, 3), warm)
    return colour / colour.amax(1, keepdim=True)


def unit_lamps(pictures: Tensor, masks: Tensor) -> Tensor:
    """Each lamp's picture at the strength that switching it on gives."""
    return (pictures * POOL / pool_level(pictures, masks)).clamp(max=BRIGHTEST)


def _glare(lamps: Tensor) -> Tensor:
    near = blurred((lamps - 1).clamp(0, 20), 1, 2)
    far = blurred(near, 4, 8)
    return 0.08 * uniform(lamps) ** 2 * near + 0.1 * uniform(lamps) ** 2 * far


def _roughened(mask: Tensor) -> Tensor:
    """Exact, tight, or a loose blob as a brush would paint it."""
    wobble = resized(torch.randn(len(mask), 1, 16, 16, device=mask.device), mask).mul(0.4).exp()
    soft = blurred(mask, 1, 2)
    soft = soft / (soft.amax((2, 3), keepdim=True) + 1e-6)
    rough = (soft * wobble > _log_uniform(mask, 0.03, 0.6)).float()
    usable = (uniform(mask) < 0.45) & (rough.amax((2, 3), keepdim=True) > 0)
    return torch.where(usable, rough, mask)


@torch.no_grad()
def lamp_cases(read: Reader, batch: Batch, joint_rate: float = JOINT_RATE) -> Cases:
    """One edit of each view."""
    views = varied(batch)
    sky_light, masks, count = views["ambient"].clamp(min=0), views["masks"], len(batch["depth"])
    area, rows = masks.sum((2, 3, 4)), torch.arange(count, device=masks.device)
    chosen = F.one_hot(area.pow(0.2).multinomial(1)[:, 0], area.shape[1]).bool()
    chosen = (chosen | (torch.rand_like(area) < 0.08))[..., None, None, None]
    mask, lit = (masks * chosen).sum(1), uniform(sky_light) < LIT_RATE

    lamps = unit_lamps(views["fixtures"].flatten(0, 1), masks.flatten(0, 1))
    lamps = (lamps + _glare(lamps)).view_as(views["fixtures"])
    flat = lamps.flatten(0, 1)
    others = (uniform(flat) < 0.45) * _log_uniform(flat, 0.15, 1.5) * _lamp_colours(flat)
    dusk = _log_uniform(sky_light, 0.05, 1.2) ** torch.where(lit, 1, 0.6)
    rest = sky_light * exposure(sky_light, views) * dusk * (1 - views["sky"] * (1 - dusk).clamp(0))
    rest = rest + (lamps * others.view(count, -1, 3, 1, 1) * ~chosen).sum(1)
    lamp, colour = (lamps * chosen).sum(1), _lamp_colours(rest)
    balance = colour ** -uniform(rest, 0, 0.35)
    own = lamp * colour * balance * _log_uniform(rest, 0.3, 2) * lit
    rest = (rest * balance).clamp(max=tone.WHITE)
    photo = recorded(rest + own, views["depth"])

    # Unlit lamps are brought to the same level however many share the mask.
    lamp = torch.where(lit, (rest + own).clamp(max=tone.WHITE) - rest, unit_lamps(lamp, mask))
    joint = uniform(rest) < joint_rate
    ambient = torch.where(joint, uniform(rest, 0.1, 1.2), lit.float()).expand(-1, 3, -1, -1)
    power = torch.where(joint, uniform(rest, 0, 2) * _lamp_colours(rest), 1 - lit.float())
    target = (ambient * rest + power * lamp).clamp(max=2 * tone.WHITE)

    geometry, given = read(photo, views), _roughened(mask)
    hint = joined(
        [lamp_hint(rows_of(geometry, row), given[row], bool(lit[row])) for row in rows[:, None]]
    )
    lighting = Lighting.without_lights(ambient.flatten(1), lamp_power=power.flatten(1))
    return Cases(
        conditions_for(geometry, lighting, hint),
        target,
        backdrop=photo * (~lit & ~joint),
        weights=1 + blurred(dilated(mask, 1, 2), 1),
    )
