"""Descriptions of measured facts, from two words to a paragraph."""

import re
from collections.abc import Mapping
from random import Random

from bench.embedding import vocabulary as words
from bench.embedding.facts import HUES, Bearing, Facts

_FIELD = re.compile(r"\{([a-z ]+)\}")


def _graded(table: Mapping[float, str] | Mapping[int, str], value: float) -> str:
    return next(choices for limit, choices in table.items() if value < limit)


class Writer:
    def __init__(self, facts: Facts, rng: Random) -> None:
        self.facts, self.rng, main = facts, rng, facts.main
        self.is_overhead = abs(main.elevation) >= 72
        self.has_side = 20 < abs(main.azimuth) < 160 and not self.is_overhead

    def say(self, choices: str, bearing: Bearing | None = None, **more: str) -> str:
        is_right = (bearing or self.facts.main).azimuth > 0
        side, other = ("right", "left") if is_right else ("left", "right")
        fields = words.FILLERS | {"side": side, "other": other, "clock": words.CLOCKS[side]} | more
        text = self.rng.choice(choices.split("|"))
        return _FIELD.sub(lambda field: self.say(fields[field[1]], bearing, **more), text)

    def maybe(self, chance: float, text: str) -> str:
        return text if self.rng.random() < chance else ""

    def source(self, with_colour: bool = False) -> str:
        facts, kinds = self.facts, ["any"]
        is_hard = facts.hardness > 0.2
        kinds += ["coloured"] * (with_colour and facts.colour in HUES)
        # Said of every hue, a bare "neon" would come to mean their average, which is grey.
        kinds += 2 * ["neon"] * (facts.colour in ("pink", "purple"))
        if facts.indoors is not False:
            kinds.append("hard indoors" if is_hard else "soft indoors")
            kinds += ["flame"] * (facts.colour in ("amber", "orange"))
        if not facts.indoors and facts.night:
            kinds.append("night")
        elif not facts.indoors:
            is_low = facts.main.elevation < 30 and facts.colour in ("warm", "amber", "orange")
            kinds += ["hard day" if is_hard else "soft day", *2 * ["low sun"] * is_low]
            kinds += ["high sun"] * (is_hard and facts.main.elevation > 50)
        return self.say(words.SOURCES[self.rng.choice(kinds)])

    def light(self, detail: float) -> str:
        hardness = self.maybe(detail, self.say(_graded(words.HARDNESS, self.facts.hardness)))
        colour = self.maybe(detail, self.say(words.COLOURS[self.facts.colour]))
        return " ".join([*self.rng.sample([hardness, colour], 2), self.source(bool(colour))])

    def bearing(self, bearing: Bearing) -> str:
        return self.say(_graded(words.BEARINGS, abs(bearing.azimuth)), bearing)

    def height(self) -> str:
        return self.say(_graded(words.HEIGHTS, self.facts.main.elevation))

    def effect(self) -> str:
        """The direction, told by what it does."""
        if self.is_overhead:
            return f"light {self.height()}"
        if self.has_side:
            return self.say(self.rng.choice([words.DARK_SIDES] * 2 + [words.LIT_SIDES]))
        return self.say(words.DEPTH_SIDES[abs(self.facts.main.azimuth) < 90])

    def place(self) -> str:
        facts = self.facts
        where = "" if facts.indoors is None else self.say(words.PLACES[facts.indoors])
        return f"{where} {self.say('at night|after dark') * facts.night}"

    def glare(self) -> str:
        across, up = self.facts.glare
        row = "top" if up > 0.1 else "bottom" if up < -0.04 else "middle"
        column = "right" if across > 0.06 else "left" if across < -0.06 else "centre"
        return self.say(
            "the frame is brightest at the {at}|most light shows {at}", at=f"{row} {column}"
        )

    def full(self) -> str:
        facts = self.facts
        above, below = (self.say(words.COLOURS[name]) for name in (facts.above, facts.below))
        level = self.say(_graded(words.BRIGHTNESS, facts.brightness))
        rest = [
            f"{self.say('it is|the scene is|the view is')} {level} {self.place()}",
            self.say(_graded(words.FOCUS, facts.focus)),
            self.say(
                "{above} fill from above, {below} bounce from below|{above} overhead and {below}"
                " underfoot|the upper half is {above}, the ground {below}",
                above=above,
                below=below,
            ),
            self.glare(),
            *(
                f"a second {self.say(words.COLOURS[colour])} light {self.bearing(bearing)}"
                for bearing, colour in facts.others[:1]
            ),
        ]
        self.rng.shuffle(rest)
        first = f"{self.light(1)} {self.bearing(facts.main)}, {self.height()}"
        sentences = (" ".join(each.split()) for each in [first, *rest])
        return " ".join(f"{each[0].upper()}{each[1:]}." for each in sentences)

    def side(self) -> str:
        elevation = self.facts.main.elevation
        if not -10 < elevation < 25 and self.rng.random() < 0.2:
            return self.say(
                words.CORNERS, row="top|upper|high" if elevation > 0 else "bottom|lower"
            )
        return f"{self.maybe(0.25, self.height())} {self.say(words.SIDES)}"

    def mistyped(self, text: str) -> str:
        """Now and then a word has two letters swapped."""
        parts = text.split()
        index = self.rng.randrange(len(parts))
        if len(word := parts[index]) > 3 and self.rng.random() < 0.15:
            at = self.rng.randrange(1, len(word) - 1)
            parts[index] = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        return " ".join(parts)

    def brief(self) -> str:
        """Some of the facts, as typed into a search box."""
        facts, chance = self.facts, self.rng.random()
        if chance < 0.06 and self.has_side:
            return self.say(words.TERSE, source=self.source())
        if chance < 0.14:
            return f"{self.light(0.8)} {self.maybe(0.4, self.place())}".strip()
        if self.is_overhead:
            where = self.height()
        elif self.has_side and self.rng.random() < 0.75:
            where = self.side()
        else:
            where = f"{self.bearing(facts.main)} {self.maybe(0.25, self.height())}"
        stated = f"{self.light(0.45)} {self.maybe(0.4, self.say('{verb}'))} {where}"
        clauses = [stated]
        if chance > 0.55:
            clauses = [self.effect(), stated if chance > 0.85 else self.maybe(0.5, self.light(0.5))]
            clauses.append(self.maybe(0.15, self.effect()))
        elif chance > 0.4 and self.has_side:
            clauses = [self.say(words.LEADS, stated=stated), self.say(words.RIVALS)]
        clauses += [
            self.maybe(0.5 if facts.night else 0.15, self.place()),
            self.maybe(0.15, self.say("{aside}")),
            self.maybe(0.12, self.say(_graded(words.BRIGHTNESS, facts.brightness))),
            self.maybe(0.1, self.say(_graded(words.FOCUS, facts.focus))),
            self.maybe(0.35, self.say("{topic}|{ask} a {topic}|{topic} of {subject}|{subject}")),
        ]
        self.rng.shuffle(clauses)
        first, *rest = (clause.strip() for clause in clauses if clause.strip())
        joined = first + "".join(self.rng.choice(words.JOINTS) + clause for clause in rest)
        return self.mistyped(joined + self.maybe(0.3, "."))
