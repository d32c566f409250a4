"""The second half of the convergence proof: no update gains much length."""

from dataclasses import dataclass
from math import atan, atan2, pi, sqrt

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    XY,
    Curves,
    Picture,
    Shape,
    along,
    arc,
    arrow,
    between,
    dashed,
    faded,
    polygon,
    ramp,
    smooth,
    stroke,
)
from perceptron.drawing.text import RIGHT, centred, formula, write
from perceptron.stage.parts.band import band_colour
from perceptron.stage.parts.theorem import bounds_as_maths
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State
from perceptron.stage.verbs import tween
from perceptron.story.letters import letters_for

_SPOKES, _FIRST_SPOKE = 7, 3
_RAISED = 0.7


@dataclass(frozen=True, kw_only=True)
class Carried(Part):
    """The weights' arrow, on its way from one picture of the proof to the next."""

    layer = WORDS
    ends: tuple[XY, XY]

    def draw(self, stage: Stage, state: State) -> Picture:
        return arrow(*self.ends, stage.theme.line, 7, role="carried")


@dataclass(frozen=True, kw_only=True)
class Shadow(Part):
    """Any arrow, true to scale. It keeps its length as `raised` goes to 0, where its shadow is as long as it is."""

    box: Box
    raised: float = 1

    @property
    def ends(self) -> tuple[XY, XY]:
        tail = self.box.at(0.04, 0.8)
        return tail, along(tail, -_RAISED * self.raised, self._length)

    @property
    def _length(self) -> float:
        return min(0.78 * self.box.width, 1.05 * self.box.height)

    def draw(self, stage: Stage, state: State) -> Picture:
        (tail, tip), theme, letters, colour = self.ends, stage.theme, letters_for(stage.facts), band_colour(stage)
        foot, end = (tip[0], tail[1]), (self.box.right, tail[1])
        x, y = between(tail, tip, 0.55)
        return [
            Shape(Curves(arc(tail, self._length, 0, -_RAISED)), theme.line, 0.4, 2),
            *arrow(tail, end, colour, 3),
            write(letters.unit, (end[0], end[1] - 24), colour, 56, "math", RIGHT),
            dashed(tip, foot, theme.muted, 2),
            stroke((tail, foot), colour, 12, role="reach"),
            centred(f"{letters.w}·{letters.unit}", (between(tail, foot, 0.5)[0], foot[1] + 40), colour, 46, "math"),
            *arrow(tail, tip, theme.line, 7, role="w"),
            centred(letters.w, (x - 20, y - 40), theme.line, 56, "math"),
        ]


@dataclass(frozen=True, kw_only=True)
class Growth(Part):
    """Any weights, and the half disc in which a mistake's update must end. It is a diagram, not a step of the run.

    `swung` closes in as it takes the update to the worst case, and `wound` repeats that case as a spiral.
    """

    box: Box
    pushed: float = 0
    swung: float = 0
    wound: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        spiral = faded(self._spiral(stage), ramp(self.wound, 0, 0.05))
        return faded(self._one_update(stage), ramp(self.wound, 0.3, 0)) + spiral

    @property
    def ends(self) -> tuple[XY, XY]:
        """Of the arrow that it starts from, or that it has wound its way to."""
        return self._origin, self._tip(_SPOKES if self.wound else _FIRST_SPOKE)

    @property
    def _unit(self) -> float:
        """The length of the longest update."""
        box = self.box
        close = min(box.width / 2.3, box.height / 2.1) * tween(0.84, 1, self.swung)
        far = min(box.width / 3.2, box.height / 3.7)
        return float(tween(close, far, smooth(self.wound, 0, 0.4)))

    @property
    def _origin(self) -> XY:
        (x, y), share = self.box.centre, smooth(self.wound, 0, 0.4)
        return x - self._unit * tween(1, 0.7, share), y + self._unit * 0.8 * share

    def _tip(self, count: int) -> XY:
        """Of the weights after so many updates, each of them the worst."""
        turns = [atan(1 / sqrt(before)) for before in range(1, _SPOKES)]
        return along(self._origin, sum(turns[: _FIRST_SPOKE - 1]) - sum(turns[: count - 1]), self._unit * sqrt(count))

    def _one_update(self, stage: Stage) -> Picture:
        theme, letters, unit = stage.theme, letters_for(stage.facts), self._unit
        origin, old = self._origin, self._tip(_FIRST_SPOKE)
        new = along(old, -pi * tween(0.72, 0.5, self.swung), unit * tween(0.8, 1, self.swung) * self.pushed)
        rim = [along(old, pi / 2 + pi * share / 24, unit) for share in range(25)]
        corner = (old[0] - 24, old[1]), (old[0] - 24, old[1] - 24), (old[0], old[1] - 24)
        allowed = [
            polygon(rim, theme.text, 0.09),
            dashed(rim[0], rim[-1], theme.muted, 2.5),
        ]
        limit = write(letters.rate + letters.radius, (old[0] + 18, old[1] - unit / 2), theme.text, 46, "math")
        push_name = centred(letters.push, (new[0] - 10, new[1] - 40), theme.positive, 46, "math")
        name = centred(letters.w, (origin[0] + unit * 0.4, origin[1] + 36), theme.muted, 50, "math")
        x, y = between(origin, new, 0.62)
        new_name = write(f"{letters.w} + {letters.push}", (x - 26, y - 26), theme.line, 46, "math", RIGHT)
        return [
            *faded(allowed, self.pushed),
            *faded([limit], self.pushed),
            *faded([push_name], ramp(self.pushed, 0.7, 1) * ramp(self.swung, 0.3, 0)),
            *arrow(origin, old, theme.muted, 7, role="old"),
            name,
            *arrow(old, new, theme.positive, 6, role="push"),
            *faded([*arrow(origin, new, theme.line, 7, role="w"), new_name], ramp(self.pushed, 0.7, 1)),
            *faded([stroke(corner, theme.text, 3)], ramp(self.swung, 0.85, 1)),
        ]

    def _spiral(self, stage: Stage) -> Picture:
        if not self.wound:
            return []
        theme, picture = stage.theme, Picture()
        reached = tween(_FIRST_SPOKE + 1, _SPOKES, ramp(self.wound, 0.35, 1))
        tip = self._origin
        for count in range(1, _SPOKES + 1):
            if share := ramp(reached, count - 1, count):
                tail, tip = tip, between(tip, self._tip(count), share)
                spoke = stroke((self._origin, tail), theme.muted, 2)
                link = arrow(tail, tip, theme.positive, 5, role="link")
                if count > 1:
                    link += faded([_corner(tail, self._origin, tip, theme.text)], ramp(share, 0.2, 0.5))
                picture += faded([spoke, *link], 1 if count > _FIRST_SPOKE else ramp(self.wound, 0.2, 0.4))
        x, y = between(self._origin, tip, 0.55)
        name = formula(bounds_as_maths(stage)[1], (x - 24, y + 14), theme.line, 46, RIGHT)
        picture += faded(name, ramp(self.wound, 0.9, 1))
        return picture + arrow(self._origin, tip, theme.line, 7, role="w")


def _corner(at: XY, first: XY, second: XY, colour: str) -> Shape:
    """The mark of a right angle between the ways to two places."""
    one, other = (atan2(y - at[1], x - at[0]) for x, y in (first, second))
    return stroke((along(at, one, 18), along(along(at, one, 18), other, 18), along(at, other, 18)), colour, 2)
