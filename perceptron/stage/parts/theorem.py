"""What a lecturer writes up: the contents, the neuron's formula, and the lines of a proof."""

from dataclasses import dataclass

from perceptron.drawing.layout import Box
from perceptron.drawing.markup import as_maths
from perceptron.drawing.shapes import Picture, as_role, between, faded, ramp, smooth, staggered, stroke
from perceptron.drawing.text import CENTRE, LEFT, fits, formula, paragraph, width, write
from perceptron.stage.parts.labels import Title
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State
from perceptron.stage.verbs import tween
from perceptron.story.letters import letters_for

_INDENT = 24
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
class Claim(Part):
    """A line of a proof: `maths`, then its `value` in this run, and the `reason` for it if there is room.

    `written` brings them in, one after the other. `lit` makes the line larger, with a bar beside it.
    """

    layer = WORDS
    box: Box = Box(0, 0, 0, 0)  # noqa: RUF009
    maths: str
    value: str = ""
    reason: str
    colour: str
    written: float = 1
    lit: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        box, beside = self.box._replace(left=self.box.left + _INDENT), smooth(self.box.width, _UNDER, _BESIDE)
        upper, lower = box.cut_top(min(0.56 * box.height, 70))
        left, right = box.cut_left(0.45 * box.width, 24)
        has_reason = bool(beside) or (lower.height > 38 and fits(self.reason, lower))
        # The reason goes across before it comes up, so it never runs through the formula.
        across, up = ramp(beside, 0, 0.6), ramp(beside, 0.5, 1)
        picture = self._statement(tween(upper, left, up) if has_reason else box)
        if has_reason:
            lower = lower._replace(bottom=min(lower.bottom, lower.top + self._reason_height(lower)))
            place = tween(lower, right, up)._replace(left=tween(lower.left, right.left, across))
            reason = paragraph(self.reason, place, stage.theme.muted, 34 if beside else 32, align=LEFT)
            picture += faded(as_role(f"{self.tag} reason", reason), ramp(self.written, 0.55, 1))
        top, foot = self.box.at(0, 0.08), self.box.at(0, 0.86)
        return picture + faded([stroke((top, between(top, foot, self.written)), self.colour, 5)], self.lit)

    def _reason_height(self, room: Box) -> float:
        return 42 if width(self.reason) <= room.width else 70

    def _statement(self, box: Box) -> Picture:
        lead = width(self.maths, 1, "formula") + 0.25 * bool(self.value) if self.maths else 0
        size = min(tween(44, 56, self.lit), 0.8 * box.height, box.width / (lead + width(self.value, 1, "math")))
        x, y = box.left + 30 * (1 - smooth(self.written, 0, 0.4)), box.centre[1] + 0.3 * size
        picture = formula(self.maths, (x, y), self.colour, size, role=self.tag) if self.maths else []
        if self.value:
            picture.append(write(self.value, (x + lead * size, y), self.colour, size, "math", role=f"{self.tag} value"))
        return faded(picture, ramp(self.written, 0, 0.4))
