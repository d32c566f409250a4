"""What surrounds the replay's plot: its title, its legend, and the tally that stands in for the cards."""

from dataclasses import dataclass
from functools import lru_cache

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import Picture, as_role, faded, marker, rectangle, rounded
from perceptron.drawing.text import LEFT, RIGHT, fitting, paragraph, width, write
from perceptron.stage.parts.chart import last_counted, while_counted
from perceptron.stage.parts.points import mark
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, Place, State
from perceptron.story.stops import within
from perceptron.trace.neuron import is_vertical

_ICON, _GAP = 32, 26


def place_names(stage: Stage, place: Place | None) -> list[str]:
    """Ways to name a place in the run, from the fullest."""
    if place is None:
        return []
    words, trace, step = stage.words, stage.trace, place.step
    if not step:
        return [words("card.start")]
    brief = words("card.step", step=step)
    if epoch := trace.epoch(step):
        return [words("card.epoch_step", epoch=epoch, step=step), brief]
    return [words("card.step_of", step=step, steps=len(trace.steps)), brief]


def counts_so_far(stage: Stage, place: Place | None) -> list[str]:
    """How many updates there have been, and how many flips if any. A fast-forward cuts across most of them."""
    step, phase = last_counted(place or Place(0))
    counts = [stage.words("card.updates", count=len(within(stage.trace.updates, 0, step)))]
    if flips := len(within(stage.trace.flips, -1, step - (phase != "done"))):
        counts.append(stage.words("card.flips", count=flips))
    return counts


@dataclass(frozen=True, kw_only=True)
class Heading(Part):
    """The author's title."""

    layer = WORDS
    box: Box

    def draw(self, stage: Stage, state: State) -> Picture:
        size = min(44, self.box.height * 0.8)
        return as_role("title", paragraph(stage.title or "", self.box, stage.theme.text, size, "bold", LEFT))


@dataclass(frozen=True, kw_only=True)
class Legend(Part):
    """A marker is a point's true class, and the shading is the neuron's answer. A narrow box says less."""

    box: Box

    def draw(self, stage: Stage, state: State) -> Picture:
        return _column(stage, self.box) if self.box.height > 100 else _row(stage, self.box)


def _class(stage: Stage, label: int, x: float, y: float, room: float) -> Picture:
    colour, name = stage.theme.of_class(label), stage.facts.classes[label > 0]
    text = write(name, (x + _ICON, y + 9), colour, 30, "name", room=room - _ICON)
    return as_role(f"key {label:+}", [marker((x + 11, y), 11, label, colour), text])


def _mistake(stage: Stage, x: float, y: float) -> Picture:
    return [mark(stage, (x + 11, y), 8), write(stage.words("card.mistake"), (x + _ICON, y + 9), stage.theme.muted)]


@lru_cache(maxsize=4)
def _column(stage: Stage, box: Box) -> Picture:
    first, second, third = (row.centre[1] for row in box.grid(1, 3, 0))
    x, room = box.left + 20, box.width - 20
    return [*_class(stage, 1, x, first, room), *_class(stage, -1, x, second, room), *_mistake(stage, x, third)]


@lru_cache(maxsize=4)
def _row(stage: Stage, box: Box) -> Picture:
    words, theme, y = stage.words, stage.theme, box.centre[1]
    truth, answer = words("card.true_class"), words("card.answer")
    names = [_ICON + width(name, 30, "name") for name in stage.facts.classes[::-1]]
    last = _ICON + width(words("card.mistake"))
    headings = width(truth) + 14 + width(answer) + 14 + 72 + _GAP
    is_full = box.width - last - headings - 2 * _GAP >= min(sum(names), 380)
    room = box.width - last - headings * is_full - 2 * _GAP
    x, picture = box.left, Picture()
    if is_full:
        picture.append(write(truth, (x, y + 9), theme.muted))
        x += width(truth) + 14
    for label, length, other in zip((1, -1), names, names[::-1], strict=True):
        length = min(length, max(room / 2, room - other))
        picture += _class(stage, label, x, y, length)
        x += length + _GAP
    if is_full:
        picture.append(write(answer, (x, y + 9), theme.muted))
        x += width(answer) + 14
        for label, left in ((1, x), (-1, x + 38)):
            swatch = Box(left, y - 13, left + 32, y + 13)
            picture.append(rectangle(swatch, theme.of_side(label), role=f"swatch {label:+}"))
            picture.append(rectangle(swatch, theme.of_class(label), width=1.5))
        x += 72 + _GAP
    return picture + _mistake(stage, x, y)


@dataclass(frozen=True, kw_only=True)
class Tally(Part):
    """Q, what it counts, and the place in the run. In a low box, a flip or a vertical line is named in its place."""

    layer = WORDS
    box: Box

    def draw(self, stage: Stage, state: State) -> Picture:
        return self._card(stage, state) if self.box.height > 100 else self._row(stage, state)

    def _card(self, stage: Stage, state: State) -> Picture:
        theme, inner, q = stage.theme, self.box.inset(20, 0), stage.facts.q(state.facing)
        x, y = inner.left + width("Q = ", 52, "math"), inner.top + 72
        count = [
            write(stage.words.format_field(q, ""), (x, y), theme.text, 72, "math", room=inner.right - x, role="q"),
            write(stage.words("label.mistakes", q=q), (inner.left, y + 40), theme.text, 32),
        ]
        names, flips = place_names(stage, state.place), counts_so_far(stage, state.place)[1:]
        if len(stage.trace.flips) > 1:
            names = [f"{name} · {text}" for name in names[-1:] for text in flips] + names
        step = fitting(names, inner.width, "prose")
        return [
            rounded(self.box, theme.card),
            *faded([write("Q =", (inner.left, y), theme.text, 52, "math"), *count], while_counted(state)),
            write(step, (inner.left, y + 80), theme.muted, 30, room=inner.width, role="step"),
        ]

    def _row(self, stage: Stage, state: State) -> Picture:
        theme, box, q = stage.theme, self.box, stage.facts.q(state.facing)
        digits, noun = stage.words.format_field(q, ""), stage.words("label.mistakes", q=q)
        x, y = box.left + width("Q = ", 42, "math"), box.top + 38
        after = x + width(digits, 42, "math") + 12
        count = [write(digits, (x, y), theme.text, 42, "math", role="q"), write(noun, (after, y), theme.text, 30)]
        room = box.right - after - width(noun, 30) - 16
        choices, colour = place_names(stage, state.place), theme.muted
        if state.flip or (state.place and state.place.phase == "updated"):
            choices, colour = [stage.words("card.flip")], theme.flip
        elif is_vertical(state.weights):
            choices, colour = [stage.words("card.vertical")], theme.line
        note = write(fitting(choices, room, "prose"), (box.right, y), colour, 30, align=RIGHT, room=room, role="step")
        name = write("Q =", (box.left, y), theme.text, 42, "math")
        return [*faded([name, *count], while_counted(state)), note]
