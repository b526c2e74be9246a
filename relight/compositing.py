"""An edit as arithmetic on cached passes of the transformer."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial, reduce

import torch
from torch import Tensor

from relight import fitting, studio
from relight.backdrop import Backdrop
from relight.conditions import LIGHT_BLOCKS
from relight.edit import MAX_FIXTURES, MAX_LIGHTS, Edit, Fixture, Light, Sampling
from relight.filters import dilated
from relight.geometry import Geometry
from relight.hints import Layer
from relight.lamps import is_lit
from relight.mask import Mask
from relight.passes import (
    BLACK,
    WHITE,
    Switch,
    coverage_of,
    predict,
    sunlight,
    switched_off,
    switched_on,
)
from relight.pipeline import RelightPipeline
from relight.reference_pass import ReferencePasses
from relight.references import References
from relight.subject import subject_of
from relight.switching import with_mouth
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


def _shaped(
    geometry: Geometry,
    sphere: Callable[..., Layer],
    sun: Callable[..., Layer],
    sampling: Sampling,
    light: Light,
) -> Layer:
    return studio.shaped(
        geometry,
        light,
        lambda plain: sun(sampling, plain) if plain.sun else sphere(sampling, BLACK, (plain,)),
    )


@dataclass(frozen=True, eq=False)
class Ceiling:
    """Holds down the bright pixels of a dimmed lamp that are too fine for the working size."""

    level: Tensor
    strength: Tensor  # 0 leaves a pixel alone


@dataclass(frozen=True, eq=False)
class Composite:
    layer: Layer | Tensor  # or just a colour, where the edit only scales the photo
    ceiling: Ceiling | None = None
    backdrop: Backdrop | None = None
    exposure: float = 1.0  # a factor


class Compositor:
    """No cache refers back to it, so dropping it frees its layers at once."""

    def __init__(
        self,
        pipeline: RelightPipeline,
        references: References,
        geometry: Geometry,
        size: tuple[int, int],
    ) -> None:
        self._geometry, self._photo = geometry.cpu(), geometry.photo.cpu()
        self._predict = lru_cache(MAX_LIGHTS + 4)(partial(predict, pipeline, geometry))
        self._sunlight = lru_cache(8)(partial(sunlight, pipeline, geometry))
        self._shaped = lru_cache(16)(
            partial(_shaped, self._geometry, self._predict, self._sunlight)
        )
        self._unflagged = lru_cache(16)(partial(studio.unflagged, self._geometry))
        self._subject = cache(partial(subject_of, self._geometry))
        self._lit_lamp = lru_cache(MAX_FIXTURES)(partial(switched_off, pipeline, geometry))
        self._unlit_lamp = lru_cache(MAX_FIXTURES)(partial(switched_on, pipeline, geometry))
        self.looks_lit = lru_cache(MAX_FIXTURES)(partial(_looks_lit, geometry, size))
        self._by_reference = ReferencePasses(pipeline, references, geometry)

    def composite(self, edit: Edit, joint: bool = False) -> Composite:
        """A reference takes its strength's share of the ambient light, in a pass of its own."""
        own, sampling, borrowed, backdrop = edit, edit.sampling, None, None
        left = self._left_by_flags(edit)
        if edit.reference and (share := edit.reference.strength * edit.ambient):
            own = edit.model_copy(update={"ambient": edit.ambient - share})
            power = edit.reference.strength * _column(edit.ambient_power)
            borrowed, backdrop = self._by_reference(edit.reference, edit.softness, power, sampling)
        layer, dimmed = (self._joint(own), None) if joint else self._layered(own, left)
        if borrowed:
            borrowed = borrowed if left is None else borrowed.times(left)
            layer = borrowed.plus(layer or Layer(_column(own.ambient_power), torch.zeros(())))
        made = Composite(layer or _column(edit.ambient_power), None, backdrop, 2**edit.exposure)
        if layer is None or dimmed is None:
            return made
        level = dilated(layer.on(self._photo).amax(1, keepdim=True), 1)
        return replace(made, ceiling=Ceiling(level, dimmed))

    def parts(self, edit: Edit) -> dict[str, Layer]:
        """What each light and fixture gives, by its number. Negative fill gives nothing."""
        parts, sampling = {}, edit.sampling
        for number, light in enumerate(edit.lights, 1):
            if not light.negative:
                parts[f"light{number}"] = self._light(light, sampling)
        left = self._left_by_flags(edit)
        whole = self._layered(edit, left)[0]
        for number, fixture in enumerate(edit.fixtures, 1):
            fixtures = list(edit.fixtures)
            fixtures[number - 1] = fixture.model_copy(update={"change": -1})
            without = self._layered(edit.model_copy(update={"fixtures": fixtures}), left)[0]
            plain = Layer(_column(edit.ambient_power).expand_as(self._photo), 0 * self._photo)
            parts[f"fixture{number}"] = (whole or plain).plus(
                (without or plain).times(-torch.ones(()))
            )
        return {name: layer.times(torch.tensor(2**edit.exposure)) for name, layer in parts.items()}

    def editable(self, edit: Edit) -> Edit:
        if not edit.reference:
            raise ValueError("the edit has no reference to make editable")
        alone = edit.model_copy(update={"lights": (), "fixtures": (), "sampling": Sampling()})
        layer = self.composite(alone).layer
        if isinstance(layer, Tensor):
            return edit.model_copy(update={"reference": None})
        probe = self._by_reference.probe(edit.reference, edit.softness)
        gain, lights = fitting.fitted(
            self._geometry,
            layer.on(self._photo),
            fitting.candidates(probe, float(self._geometry.camera_z)),
            lambda light: self._light(light, Sampling()).on(self._photo),
        )
        ambient, color = fitting.split(gain)
        fitted = {"ambient": ambient, "ambient_color": color, "lights": [*edit.lights, *lights]}
        return Edit.model_validate(dict(edit) | fitted | {"softness": 0, "reference": None})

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

    def _joint(self, edit: Edit) -> Layer | None:
        """The whole edit in one pass, or None where it only scales the photo."""
        lights, acting, sampling = edit.shining, self._acting(edit), edit.sampling
        if not all(light.is_plain for light in edit.lights):
            raise ValueError("joint=True takes plain lights, as the paper's model does")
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

    def _layered(self, edit: Edit, left: Tensor | None) -> tuple[Layer | None, Tensor | None]:
        """The layer, and how far lamps are dimmed where they show."""
        acting, ambient, sampling = self._acting(edit), _column(edit.ambient_power), edit.sampling
        if not (edit.shining or acting or edit.softness) and left is None:
            return None, None
        added = [self._light(light, sampling) for light in edit.shining]
        added += [self._switched_on(fixture, sampling) for fixture, lit in acting if not lit]
        kept, dimmed = self._kept(ambient, [fixture for fixture, lit in acting if lit], sampling)
        if edit.softness and kept.any():
            kept = kept * self._softened(edit.softness, sampling)
        kept = kept if left is None else kept * left
        layer = reduce(Layer.plus, added, Layer(kept.expand_as(self._photo), 0 * self._photo))
        return layer, dimmed

    def _light(self, light: Light, sampling: Sampling) -> Layer:
        white = light.model_copy(update={"color": "white", "intensity": 1.0, "only": None})
        return self._shaped(sampling, white).times(self._power(light))

    def _power(self, light: Light) -> Tensor:
        if not light.only:
            return _column(light.power)
        return _column(light.power) * (
            self._subject() if light.only == "subject" else 1 - self._subject()
        )

    def _left_by_flags(self, edit: Edit) -> Tensor | None:
        """The share of the ambient light that negative fill leaves."""
        flags = [light for light in edit.lights if light.negative]
        shares = [
            self._unflagged(each.position, each.radius) ** self._power(each) for each in flags
        ]
        return reduce(torch.mul, shares) if shares else None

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
