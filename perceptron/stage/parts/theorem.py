"""What a lecturer writes up: the contents, the neuron's formula, and the lines of a proof."""

from dataclasses import dataclass

from perceptron.drawing.layout import Box
from perceptron.drawing.markup import as_maths
from perceptron.drawing.shapes import XY, Picture, as_role, between, faded, ramp, smooth, staggered, stroke
from perceptron.drawing.text import CENTRE, LEFT, fits, formula, paragraph, width, write
from perceptron.stage.parts.labels import Title
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State
from perceptron.stage.verbs import tween
from perceptron.story.letters import letters_for

_INDENT = 24
# A box that is higher than this has room for a formula of two lines.
_TWO_LINES = 190
# From a box that is this wide to one that is that wide, a reason moves from under its formula to beside it.
_UNDER, _BESIDE = 1200, 1500


@dataclass(frozen=True, kw_only=True)
class Contents(Title):
    """A title over its chapters, which come in as `listed` goes to 1."""

    chapters: tuple[str, ...]
    listed: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, page, count = stage.theme, stage.layout.page, len(self.chapters)
        room = page._replace(bottom=stage.layout.lowest_words).inset(0.06 * page.width, 20)
        pitch = min(62, room.height / (count + 3.4))
        head, body = Box.around(room.centre, room.width, pitch * (count + 3)).cut_top(2.4 * pitch, 0.6 * pitch)
        picture = as_role("title", paragraph(self.text, head, theme.text, min(96, page.width / 11), "bold"))
        ends = head.at(0.2, 1), head.at(0.8, 1)
        picture.append(stroke([between(head.at(0.5, 1), end, smooth(self.listed)) for end in ends], theme.line, 4))
        for order, chapter in enumerate(self.chapters):
            at = body.centre[0], body.top + pitch * (order + 0.7)
            name = write(chapter, at, theme.muted, 0.64 * pitch, "name", CENTRE, body.width, role="chapter")
            picture += faded([name], staggered(self.listed, order, count, 0.3))
        return picture


@dataclass(frozen=True, kw_only=True)
class Formula(Part):
    layer = WORDS
    box: Box
    maths: str

    def draw(self, stage: Stage, state: State) -> Picture:
        return formula(self.maths, self.box.at(0.5, 0.7), stage.theme.text, 62, CENTRE, self.box.width, "formula")


def bounds_as_maths(stage: Stage) -> tuple[str, str]:
    """The least reach and the greatest length."""
    letters = letters_for(stage.facts)
    count, rate, gamma, radius = map(as_maths, (letters.count, letters.rate, letters.gamma, letters.radius))
    return f"{count} {rate} {gamma}", f"{rate} {radius} sqrt({count})"


@dataclass(frozen=True, kw_only=True)
class Note(Part):
    """A sentence that stays up beside a picture."""

    layer = WORDS
    box: Box
    text: str

    def draw(self, stage: Stage, state: State) -> Picture:
        return as_role(self.tag, paragraph(self.text, self.box, stage.theme.text, 44, align=LEFT))


@dataclass(frozen=True, kw_only=True)
class Claim(Part):
    """A line of a proof: `maths`, then its `value` in this run, and the `reason` for it if there is room.

    `written` brings them in, one after the other, as far as `valued` and `explained` allow. `lit` makes the line
    larger, with a bar beside it. `rest` goes on from `maths`, on a second line in a narrow box. Each of `terms` is
    what comes before a term of the last line, and the term, which `struck` crosses out. With a `remark`, it
    brackets the term instead, and writes that under it.
    """

    layer = WORDS
    box: Box = Box(0, 0, 0, 0)  # noqa: RUF009
    maths: str
    rest: str = ""
    value: str = ""
    reason: str
    colour: str
    terms: tuple[tuple[str, str], ...] = ()
    remark: str = ""
    size: float = 56
    written: float = 1
    valued: float = 1
    explained: float = 1
    struck: float = 0
    lit: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        upper, place = self._places()
        picture = self._statement(stage, upper)
        foot = upper.bottom
        if place:
            reason = paragraph(self.reason, place, stage.theme.muted, 34, align=LEFT)
            picture += faded(as_role(f"{self.tag} reason", reason), ramp(self.written, 0.55, 1) * self.explained)
            foot = tween(foot, max(foot, place.bottom), self.explained)
        bar = (self.box.left, upper.top + 8), (self.box.left, tween(upper.top + 8, foot - 4, self.written))
        return picture + faded([stroke(bar, self.colour, 5)], self.lit)

    def value_place(self) -> tuple[XY, float]:
        """The middle of the value's number, and its size."""
        box = self._places()[0]
        size, number = self._size(box), self.value.partition(" ")[2]
        x = box.left + size * (self._lead + width(self.value, 1, "math") - width(number, 1, "math") / 2)
        return (x, box.centre[1]), size

    @property
    def _lines(self) -> list[str]:
        if self.rest and self.box.height > _TWO_LINES:
            return [self.maths, self.rest]
        return [f"{self.maths} {self.rest}".strip()]

    @property
    def _lead(self) -> float:
        return max(width(line, 1, "formula") for line in self._lines) + 0.25 * bool(self.value)

    def _places(self) -> tuple[Box, Box | None]:
        """Of the statement, and of the reason if it fits."""
        box, beside = self.box._replace(left=self.box.left + _INDENT), smooth(self.box.width, _UNDER, _BESIDE)
        upper, lower = box.cut_top(min(0.56 * box.height, 1.25 * self.size) * len(self._lines))
        if not beside and not (lower.height > 38 and fits(self.reason, lower)):
            return box, None
        left, right = box.cut_left(0.45 * box.width, 24)
        # The reason goes across before it comes up, so it never runs through the formula.
        across, up = ramp(beside, 0, 0.6), ramp(beside, 0.5, 1)
        height = 44 if width(self.reason, 34) <= lower.width else 88
        lower = lower._replace(bottom=min(lower.bottom, lower.top + height))
        return tween(upper, left, up), tween(lower, right, up)._replace(left=tween(lower.left, right.left, across))

    def _size(self, box: Box) -> float:
        most = min(0.8 * box.height / len(self._lines), box.width / (self._lead + width(self.value, 1, "math")))
        return float(min(tween(44, self.size, self.lit), most))

    def _statement(self, stage: Stage, box: Box) -> Picture:
        size, lines, picture = self._size(box), self._lines, Picture()
        x, y = box.left + 30 * (1 - smooth(self.written, 0, 0.4)), 0.0
        for line, row in zip(lines, box.grid(1, len(lines), 0), strict=True):
            y = row.centre[1] + 0.3 * size
            picture += formula(line, (x, y), self.colour, size, role=self.tag)
        if self.value:
            value = write(self.value, (x + self._lead * size, y), self.colour, size, "math", role=f"{self.tag} value")
            picture += faded([value], self.valued)
        lead = self.maths if self.rest and len(lines) == 1 else ""
        for before, term in self.terms if self.struck else ():
            right = x + width(f"{lead} {before} {term}", size, "formula")
            start = right - width(term, size, "formula") - 4, y + 0.25 * size
            if self.remark:
                picture += faded(self._remarked(stage, start[0], right, y + 0.42 * size), self.struck)
                continue
            end = between(start, (right + 4, y - 0.7 * size), self.struck)
            picture.append(stroke((start, end), stage.theme.negative, 4, role="strike"))
        return faded(picture, ramp(self.written, 0, 0.4))

    def _remarked(self, stage: Stage, left: float, right: float, y: float) -> Picture:
        bracket = stroke(((left, y - 8), (left, y), (right, y), (right, y - 8)), stage.theme.text, 3)
        if len(self._lines) == 1:
            return [bracket]
        return [
            bracket,
            write(self.remark, ((left + right) / 2, y + 44), stage.theme.text, 44, "math", CENTRE, role="remark"),
        ]
