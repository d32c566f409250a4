"""The lecture's conclusions in one line each: the neuron's formula, and the convergence theorem."""

from dataclasses import dataclass
from typing import NamedTuple

from perceptron.drawing.layout import Box
from perceptron.drawing.markup import as_maths
from perceptron.drawing.shapes import Picture, between, faded, ramp, smooth, stroke
from perceptron.drawing.text import CENTRE, formula, width, write
from perceptron.drawing.typeset import Style
from perceptron.stage.parts.band import band_colour
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State
from perceptron.story.letters import letters_for

_SIZE, _GAP, _AFTER_RATE = 56, 0.3, 0.03


@dataclass(frozen=True, kw_only=True)
class Formula(Part):
    layer = WORDS
    box: Box
    maths: str

    def draw(self, stage: Stage, state: State) -> Picture:
        return formula(self.maths, self.box.at(0.5, 0.7), stage.theme.text, 62, CENTRE, self.box.width, "formula")


class _Piece(NamedTuple):
    text: str
    colour: str
    there: float
    style: Style = "formula"
    gap: float = _GAP


def bounds_as_maths(stage: Stage) -> tuple[str, str]:
    """The least reach and the greatest length."""
    letters = letters_for(stage.facts)
    count, rate, gamma, radius = map(as_maths, (letters.count, letters.rate, letters.gamma, letters.radius))
    return f"{count} {rate} {gamma}", f"{rate} {radius} sqrt({count})"


@dataclass(frozen=True, kw_only=True)
class Theorem(Part):
    """`floor` bounds the reach, `squares` one update's growth, `summed` all their gains, `ceiling` the length.

    `joined` links the two bounds, `squeezed` drops what stands between them, `cancelled` strikes out the rate,
    and `solved` draws the conclusion.
    """

    layer = WORDS
    box: Box
    floor: float = 0
    squares: float = 0
    summed: float = 0
    ceiling: float = 0
    joined: float = 0
    squeezed: float = 0
    cancelled: float = 0
    solved: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        pieces = self._pieces(stage)
        lengths = [(width(one.text, 1, one.style) + one.gap) * smooth(one.there, 0, 0.6) for one in pieces]
        size = min(_SIZE, self.box.width / (sum(lengths) or 1))
        x, picture = self.box.centre[0] - size * (sum(lengths) - _GAP) / 2, Picture()
        for (text, colour, there, style, gap), length in zip(pieces, lengths, strict=True):
            if there > 0.6:
                at = x, self.box.centre[1] + 0.3 * size
                shapes = formula(text, at, colour, size) if style == "formula" else [write(text, at, colour, size)]
                if gap == _AFTER_RATE and (struck := ramp(self.cancelled, 0, 0.4)):
                    start, end = (x - 4, at[1] + 0.25 * size), (x + size * length + 4, at[1] - 0.6 * size)
                    shapes = [*shapes, stroke((start, between(start, end, struck)), stage.theme.text, 4)]
                picture += faded(shapes, ramp(there, 0.6, 1))
            x += size * length
        return picture

    def _pieces(self, stage: Stage) -> list[_Piece]:
        theme, letters, band = stage.theme, letters_for(stage.facts), band_colour(stage)
        w, count, rate, gamma, radius = map(
            as_maths, (letters.w, letters.count, letters.rate, letters.gamma, letters.radius)
        )
        reach, length = (stage.words(f"margin.{name}_label") for name in ("reach", "length"))
        kept, rated = 1 - self.squeezed, ramp(self.cancelled, 1, 0.7)
        return [
            _Piece(count, band, self.floor, gap=0.02),
            _Piece(rate, band, self.floor * rated, gap=_AFTER_RATE),
            _Piece(gamma, band, self.floor),
            _Piece("<=", band, self.floor * kept),
            _Piece(reach, band, self.floor * kept, "prose"),
            _Piece("quad", band, max(self.squares, self.ceiling) * (1 - self.joined) * self.floor),
            _Piece("<=", theme.text, self.joined),
            _Piece(f"abs({w}')^2 <= abs({w})^2 + ({rate} {radius})^2", theme.line, self.squares),
            _Piece(f"abs({w})^2 <= {count} ({rate} {radius})^2", theme.line, self.summed),
            _Piece(length, theme.line, self.ceiling * kept, "prose"),
            _Piece("<=", theme.line, self.ceiling * kept),
            _Piece(rate, theme.line, self.ceiling * rated, gap=_AFTER_RATE),
            _Piece(f"{radius} sqrt({count})", theme.line, self.ceiling),
            _Piece(f"==> sqrt({count}) <= {radius} slash {gamma}", theme.text, ramp(self.solved, 0, 0.5)),
            _Piece(f"==> {count} <= ({radius} slash {gamma})^2", theme.text, ramp(self.solved, 0.5, 1)),
        ]
