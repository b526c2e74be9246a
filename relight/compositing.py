"""An edit as arithmetic on cached passes of the transformer."""

import math
from functools import lru_cache, partial, reduce

import torch
from torch import Tensor

from relight.conditions import LIGHT_BLOCKS
from relight.edit import MAX_FIXTURES, MAX_LIGHTS, Edit, Fixture, Light, Sampling
from relight.filters import dilated
from relight.geometry import Geometry
from relight.hints import Layer
from relight.lamps import is_lit
from relight.mask import Mask
from relight.passes import BLACK, WHITE, Switch, coverage_of, predict, switched_off, switched_on
from relight.pipeline import RelightPipeline
from relight.switching import with_mouth
from relight.upsampling import Ceiling
from unilight.color import RGB

SOFTNESS_STOPS = 4  # passes in each direction, between which softness is interpolated
# The weight of each direction's pass, set on the validation scenes, where the network is too bold.
# Both passes flatten the photo a little, so sharpening takes some of the softer one away.
SOFTER, SHARPER = {1: 0.7}, {-1: 0.35, 1: -0.2}


def _column(values: RGB) -> Tensor:
    return torch.tensor(values)[:, None, None]


def _looks_lit(geometry: Geometry, size: tuple[int, int], mask: Mask) -> bool:
    mask.check_fits(*size)
    return is_lit(geometry.photo, coverage_of(geometry, mask))


class Compositor:
    """No cache refers back to it, so dropping it frees its layers at once."""

    def __init__(
        self, pipeline: RelightPipeline, geometry: Geometry, size: tuple[int, int]
    ) -> None:
        self._geometry, self._photo = geometry.cpu(), geometry.photo.cpu()
        self._predict = lru_cache(MAX_LIGHTS + 4)(partial(predict, pipeline, geometry))
        self._lit_lamp = lru_cache(MAX_FIXTURES)(partial(switched_off, pipeline, geometry))
        self._unlit_lamp = lru_cache(MAX_FIXTURES)(partial(switched_on, pipeline, geometry))
        self.looks_lit = lru_cache(MAX_FIXTURES)(partial(_looks_lit, geometry, size))

    def _acting(self, edit: Edit) -> list[tuple[Fixture, bool]]:
        """Each fixture that changes the picture, and whether it is lit in the photo."""
        states = [(fixture, self.looks_lit(fixture.mask)) for fixture in edit.fixtures]
        states = [(each, seen if each.lit is None else each.lit) for each, seen in states]
        return [
            (fixture, lit)
            for fixture, lit in states
            if (lit and (fixture.color or fixture.power(lit) != edit.ambient_power))
            or (not lit and any(fixture.power(lit)))
        ]

    def joint(self, edit: Edit, sampling: Sampling) -> Layer | None:
        """The whole edit in one pass, or None where it only scales the photo."""
        lights, acting = edit.shining, self._acting(edit)
        if len(lights) > LIGHT_BLOCKS:
            raise ValueError(f"joint=True takes up to {LIGHT_BLOCKS} lights, not {len(lights)}")
        if len(acting) > 1:
            raise ValueError(f"joint=True takes one fixture, not {len(acting)}")
        switches = [Switch(fixture.mask, lit, fixture.power(lit)) for fixture, lit in acting]
        if not (lights or switches or edit.softness):
            return None
        layer = self._predict(sampling, edit.ambient_power, lights, edit.softness, *switches)
        if switches and not switches[0].lit:
            mask = coverage_of(self._geometry, switches[0].mask)
            return with_mouth(layer, self._geometry, mask, _column(switches[0].power))
        return layer

    def layered(self, edit: Edit, sampling: Sampling) -> tuple[Layer | None, Ceiling | None]:
        acting, ambient = self._acting(edit), _column(edit.ambient_power)
        if not (edit.shining or acting or edit.softness):
            return None, None
        added = [self._light(light, sampling) for light in edit.shining]
        added += [self._switched_on(fixture, sampling) for fixture, lit in acting if not lit]
        kept, dimmed = self._kept(ambient, [fixture for fixture, lit in acting if lit], sampling)
        if edit.softness:
            kept = kept * self._softened(edit.softness, sampling)
        layer = reduce(Layer.plus, added, Layer(kept.expand_as(self._photo), 0 * self._photo))
        if dimmed is None:
            return layer, None
        return layer, Ceiling(dilated(layer.on(self._photo).amax(1, keepdim=True), 1), dimmed)

    def _light(self, light: Light, sampling: Sampling) -> Layer:
        white = Light(position=light.position, radius=light.radius)
        return self._predict(sampling, BLACK, (white,)).times(_column(light.power))

    def _switched_on(self, fixture: Fixture, sampling: Sampling) -> Layer:
        return self._unlit_lamp(sampling, fixture.mask).times(_column(fixture.power(lit=False)))

    def _kept(
        self, ambient: Tensor, fixtures: list[Fixture], sampling: Sampling
    ) -> tuple[Tensor, Tensor | None]:
        """The gain on the photo's own light, and how far lamps are dimmed where they show."""
        # Each share is estimated alone, and together they may claim more light than there is.
        # So what lamps take away adds as squares of stops, and what they add is summed.
        taken, extra, zones = torch.zeros(()), torch.zeros(()), []
        for fixture in fixtures:
            lamp, power = self._lit_lamp(sampling, fixture.mask), _column(fixture.power(lit=True))
            excess = power * (lamp.whitened if fixture.color else lamp.share) - ambient * lamp.share
            left = (1 + excess.clamp(max=0) / ambient.clamp(min=1e-9)).clamp(min=1e-6)
            taken = taken + left.log().square()
            extra = extra + excess.clamp(min=0)
            if fixture.change < 0:
                zones.append(-fixture.change * lamp.zone)
        kept = ambient * (-taken.sqrt()).exp() + extra
        return kept, reduce(torch.maximum, zones) if zones else None

    def _softened(self, softness: float, sampling: Sampling) -> Tensor:
        place = softness * SOFTNESS_STOPS
        stops = [(stop, 1 - abs(place - stop)) for stop in {math.floor(place), math.ceil(place)}]
        gains = [
            self._predict(sampling, WHITE, softness=sign * abs(stop) / SOFTNESS_STOPS).gain
            ** (trust * weight)
            for stop, weight in stops
            for sign, trust in (SOFTER if softness > 0 else SHARPER).items()
            if stop
        ]
        return reduce(torch.mul, gains)
