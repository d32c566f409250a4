"""The lines of the convergence proof, and the board that they are written on."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from decimal import Decimal
from math import hypot

from perceptron.data.numbers import EXACT, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.markup import as_maths, inked
from perceptron.drawing.shapes import ramp
from perceptron.learning.margin import Band, Bound
from perceptron.stage.parts.band import band_colour
from perceptron.stage.parts.proof import stated_limit
from perceptron.stage.parts.theorem import Claim, bounds_as_maths
from perceptron.stage.stage import Stage
from perceptron.stage.state import State
from perceptron.stage.verbs import Motion, Verb, after, change, hide, in_turn, put, show, together
from perceptron.story.figures import short
from perceptron.story.letters import letters_for
from perceptron.storyboards.lecturing import above_controls, lecturer, stated

_ROW = 146
_ROWS = {"wide": 5, "square": 2, "tall": 3, "plane": 1}
_EARLIER = 0.78
_WHOLE = "joined", "unit", "gamma", "radius", "floor", "ceiling", "squeeze", "limit"


class Board:
    """It stands beside the `picture`, or under it. A line that stays when another is written moves to its new row."""

    def __init__(self, stage: Stage, band: Band, proof: Bound) -> None:
        self._page, self._rows = above_controls(stage, stage.layout.content).inset(0, 8), _ROWS[stage.layout.name]
        if stage.layout.name == "wide":
            self.picture, self._box = self._page.cut_left(0.52 * self._page.width, 36)
        else:
            height = min(_ROW, 0.18 * self._page.height) * self._rows
            self.picture, self._box = self._page.cut_top(self._page.height - height - 12, 12)
        claims = *_definitions(stage, band, proof), *_inequalities(stage, proof)
        self._claims = {claim.tag: claim for claim in claims}

    def write(self, *names: str) -> Verb:
        """Leaves these lines on the board, or as many of the last as fit. The last is new."""
        rows = self._box.grid(1, self._rows, 0)
        *earlier, new = self._placed(names[-self._rows :], rows)
        dimmed = [replace(claim, opacity=_EARLIER) for claim in earlier]
        return in_turn(_only(dimmed, 0.7), self._written(replace(new, lit=1), 1.3))

    def write_whole(self) -> Verb:
        """The proof alone on the page, read through once from the top."""
        claims = self._placed(_WHOLE, self._page.grid(1, len(_WHOLE), 0))
        reading = []
        for earlier, claim in zip([None, *claims], claims, strict=False):
            before = [show(earlier, seconds=0.6)] if earlier else []
            reading.append(together(*before, show(replace(claim, lit=1), seconds=0.6)))
        return in_turn(_only([replace(claim, opacity=_EARLIER) for claim in claims], 1.3), *reading)

    def _placed(self, names: Sequence[str], rows: Sequence[Box]) -> list[Claim]:
        return [replace(self._claims[name], box=row) for name, row in zip(names, rows, strict=False)]

    @staticmethod
    def _written(claim: Claim, seconds: float) -> Verb:
        return in_turn(put(replace(claim, written=0)), change(Claim, seconds, tag=claim.tag, easing=ramp, written=1))


def _only(claims: Sequence[Claim], seconds: float) -> Verb:
    """The other lines leave before these move, and those that come back wait for their rows to clear."""

    def bind(stage: Stage, start: State) -> Motion:
        there = {part.tag for part in start.parts if isinstance(part, Claim)}
        leaving = [hide(Claim, tag=tag, seconds=0.3) for tag in sorted(there - {claim.tag for claim in claims})]
        moving = [show(claim, seconds=seconds) for claim in claims if claim.tag in there]
        coming = [show(claim, seconds=0.4) for claim in claims if claim.tag not in there]
        return in_turn(together(*leaving), together(*moving, after(seconds, together(*coming))))(stage, start)

    return bind


def _listed(stage: Stage, values: Sequence[object]) -> str:
    return stage.words(f"bound.weights_{len(values)}", weights=tuple(values))


def _unit(stage: Stage, band: Band) -> str:
    """The dashed line's weights over their length. Hundreds are scaled down first."""
    weights = band.weights[: 2 + stage.trace.has_bias]
    power = max(weight.copy_abs() for weight in weights[:2]).adjusted()
    scaled = [EXACT.scaleb(weight, -power if power >= 2 else 0) for weight in weights]
    shown: list[Decimal] = [canonical(short(weight, 3)) for weight in scaled]
    sign, length = stated(stage, hypot(*map(float, scaled))).split(" ", 1)
    return f"{sign if shown == scaled else '≈'} {_listed(stage, shown)} / {length}"


def _definitions(stage: Stage, band: Band, proof: Bound) -> list[Claim]:
    say, letters, theme = lecturer(stage, "reasons"), letters_for(stage.facts), stage.theme
    _, x, y, _, _, radius, gamma, u = map(as_maths, astuple(letters))
    count = 2 + stage.trace.has_bias
    weights, inputs = stage.words.weights[:count], (*stage.facts.variables, "1")[:count]
    joined = f"{letters.w} = {_listed(stage, weights)},  {letters.point} = {_listed(stage, inputs)}"
    kind = "" if stage.trace.has_bias else "_no_bias"
    lines = (
        ("joined", "", joined, f"joined{kind}", theme.text),
        ("unit", u, _unit(stage, band), "unit", band_colour(stage)),
        ("gamma", f"{gamma} = min {y} ({u} dot {x})", stated(stage, proof.gamma), f"gamma{kind}", band_colour(stage)),
        ("radius", f"{radius} = max abs({x})", stated(stage, proof.radius), "radius", theme.line),
    )
    return [
        Claim(tag=tag, maths=maths, value=value, reason=say(reason).text, colour=colour)
        for tag, maths, value, reason, colour in lines
    ]


def _inequalities(stage: Stage, proof: Bound) -> list[Claim]:
    say, theme, band = lecturer(stage, "reasons"), stage.theme, band_colour(stage)
    w, x, y, rate, count, radius, gamma, u = map(as_maths, astuple(letters_for(stage.facts)))
    least, most = bounds_as_maths(stage)
    reach, new = f"{w} dot {u}", f"abs({w} + {rate} {y} {x})^2"
    lines = {
        "gain": (f"{rate} {y} {x} dot {u} >= {rate} {gamma}", band),
        "reach": (reach, band),
        "floor": (f"{reach} >= {least}", band),
        "expanded": (f"{new} = abs({w})^2 + 2 {rate} {y} ({w} dot {x}) + {rate}^2 abs({x})^2", theme.line),
        "worst": (f"{new} <= abs({w})^2 + {rate}^2 {radius}^2", theme.line),
        "ceiling": (f"abs({w}) <= {most}", theme.line),
        "squeeze": (f"{inked(f'{least} <= {reach}', band)} <= {inked(f'abs({w}) <= {most}', theme.line)}", theme.text),
        "limit": (f"{count} <= ({radius} slash {gamma})^2", theme.text),
    }
    numbers = {"limit": stated_limit(proof), "updates": len(proof.steps)}
    return [
        Claim(tag=tag, maths=maths, reason=say(tag, **numbers).text, colour=colour)
        for tag, (maths, colour) in lines.items()
    ]
