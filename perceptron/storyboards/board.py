"""The lines of the convergence proof, and the board that they are written on."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from decimal import Decimal
from math import hypot

from perceptron.data.numbers import EXACT, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.markup import as_maths, inked
from perceptron.drawing.shapes import XY, ramp
from perceptron.learning.margin import Band, Bound
from perceptron.stage.parts.band import band_colour
from perceptron.stage.parts.theorem import Claim, Note, bounds_as_maths
from perceptron.stage.stage import Stage
from perceptron.stage.state import State
from perceptron.stage.verbs import Motion, Verb, after, change, hide, in_turn, put, show, together, wait
from perceptron.story.figures import short
from perceptron.story.letters import letters_for
from perceptron.storyboards.lecturing import above_controls, lecturer, stated

_ROW = 146
_ROWS = {"wide": 3, "square": 2, "tall": 3, "plane": 1}
# A slide stays up and is copied down, so it holds more lines, each with its reason.
_DECK_ROWS = 5
# In a wide film: the picture's share of the width, and the heights of an earlier line and of the new one.
_PICTURE, _EARLIER_ROW, _NEW_ROW = 0.58, 120, 260
# The opacity of an earlier line, in a film and on a slide.
_EARLIER = 0.7, 0.88
_WHOLE = "joined", "unit", "gamma", "radius", "floor", "ceiling", "squeeze", "limit"


class Board:
    """It stands beside the `picture`, or under it. A line that stays when another is written moves to its new row."""

    def __init__(self, stage: Stage, band: Band, proof: Bound) -> None:
        self._page, count = above_controls(stage, stage.layout.content).inset(0, 8), _ROWS[stage.layout.name]
        self._deck = stage.deck
        if stage.layout.name != "wide":
            height = min(_ROW, 0.18 * self._page.height) * count
            self.picture, box = self._page.cut_top(self._page.height - height - 12, 12)
            self._rows = box.grid(1, count, 0)
        elif stage.deck:
            self.picture, box = self._page.cut_left(0.52 * self._page.width, 36)
            self._rows = box.grid(1, _DECK_ROWS, 0)
        else:
            self.picture, box = self._page.cut_left(_PICTURE * self._page.width, 36)
            tops = [box.top + 220 + row * _EARLIER_ROW for row in range(count)]
            self._rows = [box._replace(top=top, bottom=top + _NEW_ROW) for top in tops]
        self.room = box
        # With nothing written, a wide film's picture can have the whole page.
        self.whole = self._page if stage.layout.name == "wide" and not stage.deck else self.picture
        claims = *_definitions(stage, band, proof), *_inequalities(stage, proof)
        self._claims = {claim.tag: claim for claim in claims}

    def write(self, *names: str, past: Sequence[str] = (), valued: float = 1) -> Verb:
        """Leaves these lines on the board, or as many of the last as fit. The last is new.

        A slide also has the `past` lines, which the new one does not use, and each line's reason.
        """
        *earlier, new = self._lines(names, past)
        return in_turn(_only(earlier, 0.6), self._written(replace(new, valued=valued), 1.2 if self._deck else 0.9))

    def keep(self, *names: str, past: Sequence[str] = ()) -> Verb:
        """The same, where the last is already there."""
        return _only(self._lines(names, past), 0.8)

    def clear(self) -> Verb:
        """A slide keeps what it has."""
        return wait(0) if self._deck else hide(Claim, seconds=0.3)

    def value_place(self, *names: str, past: Sequence[str] = ()) -> tuple[XY, float]:
        """Of the last of these lines."""
        return self._lines(names, past)[-1].value_place()

    def _lines(self, names: Sequence[str], past: Sequence[str]) -> list[Claim]:
        names, rows = [*list(past) * self._deck, *names][-len(self._rows) :], self._rows
        if self.whole != self.picture and self._claims[names[0]].rest:
            # In a wide film it takes two lines.
            rows = rows[::2]
        *earlier, new = (replace(claim, explained=float(self._deck)) for claim in self._placed(names, rows))
        return [*(replace(claim, opacity=_EARLIER[self._deck]) for claim in earlier), replace(new, lit=1)]

    def state_theorem(self, stage: Stage, room: Box) -> Verb:
        """The last line moves under its hypothesis, and over the two definitions that it needs."""
        say, unit = lecturer(stage, "bound"), min(room.height, 680) / 10
        above, rest = Box.around(room.centre, room.width, 10 * unit).cut_top(3.2 * unit, 0.3 * unit)
        middle, below = rest.cut_top(2.6 * unit, 0.5 * unit)
        result = replace(self._claims["limit"], box=middle, size=96, lit=1, explained=0, valued=0)
        terms = [replace(claim, explained=0) for claim in self._placed(("gamma", "radius"), below.grid(1, 2, 0))]
        hypothesis = Note(tag="hypothesis", box=above, text=say("hypothesis").text)
        return in_turn(_only([result], 1.1), show(hypothesis, *terms, seconds=0.7))

    def write_whole(self) -> Verb:
        """The proof alone on the page."""
        *earlier, last = self._placed(_WHOLE, self._page.grid(1, len(_WHOLE), 0))
        return _only([*earlier, replace(last, lit=1)], 1.3)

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
        staying = [claim for claim in claims if claim.tag in there]
        # A reason goes before its line moves, or the line under it would run through it.
        leaving += [change(Claim, 0.3, tag=claim.tag, explained=0) for claim in staying if not claim.explained]
        marked = [replace(claim, struck=start.part(Claim, claim.tag).struck) for claim in staying]
        moving = [show(claim, seconds=seconds) for claim in marked]
        coming = [show(claim, seconds=0.4) for claim in claims if claim.tag not in there]
        return in_turn(together(*leaving), together(*moving, after(seconds, together(*coming))))(stage, start)

    return bind


def listed(stage: Stage, values: Sequence[object]) -> str:
    return stage.words(f"bound.weights_{len(values)}", weights=tuple(values))


def _coloured(stage: Stage, entries: Sequence[str]) -> str:
    """A vector in maths, with each entry in its input's colour."""
    comma = stage.words("bound.weights_2", weights=("", "")).strip("() ")
    pieces = (inked(entry, stage.theme.of_input(index)) for index, entry in enumerate(entries))
    return "(" + f'"{comma}"thin '.join(pieces) + ")"


def _unit(stage: Stage, band: Band) -> str:
    """The dashed line's weights over their length. Hundreds are scaled down first."""
    weights = band.weights[: 2 + stage.trace.has_bias]
    power = max(weight.copy_abs() for weight in weights[:2]).adjusted()
    scaled = [EXACT.scaleb(weight, -power if power >= 2 else 0) for weight in weights]
    shown: list[Decimal] = [canonical(short(weight, 3)) for weight in scaled]
    sign, length = stated(stage, hypot(*map(float, scaled))).split(" ", 1)
    return f"{sign if shown == scaled else '≈'} {listed(stage, shown)} / {length}"


def _definitions(stage: Stage, band: Band, proof: Bound) -> list[Claim]:
    say, letters, theme = lecturer(stage, "reasons"), letters_for(stage.facts), stage.theme
    _, x, y, _, _, radius, gamma, u = map(as_maths, astuple(letters))
    count = 2 + stage.trace.has_bias
    weights = [*map(as_maths, stage.words.weights)][:count]
    inputs = [*map(as_maths, stage.facts.variables), "1"][:count]
    joined = f"{as_maths(letters.w)} = {_coloured(stage, weights)} quad {x} = {_coloured(stage, inputs)}"
    kind = "" if stage.trace.has_bias else "_no_bias"
    lines = (
        ("joined", joined, "", f"joined{kind}", theme.text),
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
    # The squares have the colours of the triangle's sides.
    new, old = inked(f"abs({w} + {rate} {y} {x})^2", theme.line), inked(f"abs({w})^2", theme.muted)
    reach = f"{w} dot {u}"
    lines = {
        "gain": (f"{rate} {y} ({u} dot {x}) >= {rate} {gamma}", band),
        "floor": (f"{reach} >= {least}", band),
        "mistake": (f"{y} ({w} dot {x}) <= 0", theme.text),
        "expanded": (f"{new} =", theme.text),
        "worst": (f"{new} <= {old} + {inked(f'{rate}^2 {radius}^2', theme.positive)}", theme.text),
        "squared": (f"abs({w})^2 <= {count} {rate}^2 {radius}^2", theme.line),
        "ceiling": (f"abs({w}) <= {most}", theme.line),
        "squeeze": (f"{inked(f'{least} <= {reach}', band)} <= {inked(f'abs({w}) <= {most}', theme.line)}", theme.text),
        "ends": (f"{inked(least, band)} <= {inked(most, theme.line)}", theme.text),
        "limit": (f"{count} <= ({radius} slash {gamma})^2", theme.text),
    }
    claims = {
        tag: Claim(tag=tag, maths=maths, reason=say(tag).text, colour=colour) for tag, (maths, colour) in lines.items()
    }
    middle = f"2 {rate} {y} ({w} dot {x})"
    rest = f"{old} + {middle} + {inked(f'{rate}^2 abs({x})^2', theme.positive)}"
    claims["expanded"] = replace(claims["expanded"], rest=rest, terms=((f"{old} +", middle),), remark="≤ 0")
    claims["ends"] = replace(claims["ends"], terms=((count, rate), (f"{least} <=", rate)))
    claims["limit"] = replace(claims["limit"], value=stated(stage, (proof.radius / proof.gamma) ** 2))
    return list(claims.values())
