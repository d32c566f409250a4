"""Words and numbers that stand by themselves: labels, the title, the legend and the counter of mistakes."""

from dataclasses import dataclass, replace

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, as_role, bowed, faded, marker, ramp, smooth, staggered
from perceptron.drawing.text import CENTRE, paragraph, width, write
from perceptron.drawing.typeset import Style
from perceptron.stage.parts.chart import while_counted
from perceptron.stage.parts.headings import place_name
from perceptron.stage.parts.points import mark, mark_place
from perceptron.stage.parts.sight import CROWD, FEW, in_sight
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State
from perceptron.stage.verbs import Motion, Verb, motion, tween
from perceptron.story.stops import within

_MOST_FLYING = 24


@dataclass(frozen=True, kw_only=True)
class Label(Part):
    """A few words or a number, with `at` in the middle of their height."""

    layer = WORDS
    text: str
    at: XY
    colour: str
    size: float = 36
    style: Style = "math"
    align: float = CENTRE
    room: float = 10_000

    def draw(self, stage: Stage, state: State) -> Picture:
        length, page = min(self.room, width(self.text, self.size, self.style)), stage.layout.page
        x = min(max(self.at[0], page.left + 10 + length * self.align), page.right - 10 - length * (1 - self.align))
        at = x, self.at[1] + 0.3 * self.size
        return [write(self.text, at, self.colour, self.size, self.style, self.align, self.room, role=self.tag)]


def send(tag: str, to: XY, size: float, seconds: float = 1.1, bow: float = 0) -> Verb:
    """Carries a label to where it is used next."""

    def bind(stage: Stage, start: State) -> Motion:
        label = start.part(Label, tag)

        def play(state: State, progress: float) -> State:
            share = smooth(progress)
            at = stage.layout.content.inset(20, 24).nearest(bowed(label.at, to, share, bow)) if progress < 1 else to
            return state.with_part(replace(label, at=at, size=tween(label.size, size, share)))

        return motion(seconds, play)

    return bind


@dataclass(frozen=True, kw_only=True)
class Title(Part):
    """Alone in the middle of the page."""

    layer = WORDS
    text: str

    def draw(self, stage: Stage, state: State) -> Picture:
        page = stage.layout.page
        box = Box.around(page.at(0.5, 0.46), page.width * 0.82, page.height * 0.5)
        return as_role("title", paragraph(self.text, box, stage.theme.text, min(92, page.width / 11), "bold"))


@dataclass(frozen=True, kw_only=True)
class Key(Part):
    """The two classes, each with its marker. `signs` puts each one's label before its name."""

    signs: bool = False

    def draw(self, stage: Stage, state: State) -> Picture:
        if not stage.places.key:
            return []
        box, picture = stage.places.key, Picture()
        pitch = min(54, box.height / 2)
        for row, label in enumerate((1, -1)):
            colour, name = stage.theme.of_class(label), stage.facts.classes[label > 0]
            if self.signs:
                name = f"{'+1' if label > 0 else '−1'}: {name}"
            x, y = box.left + 34, box.top + pitch * (row + 0.5)
            picture.append(marker((x, y), 12, label, colour))
            picture.append(write(name, (x + 36, y + 10), colour, 34, "name", room=box.right - x - 36))
        return as_role("key", picture)


@dataclass(frozen=True, kw_only=True)
class Counter(Part):
    """The mistakes of the weights on screen. Their marks fly in and are counted as `gathered` goes to 1.

    `named` brings in the letter Q, and `steps` the place in the run. With `counting` at 0, only that place shows.
    """

    layer = WORDS
    gathered: float = 1
    named: float = 1
    steps: float = 0
    counting: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        box, theme = stage.places.tally, stage.theme
        roomy = box.height > 100
        size, baseline = (84, box.top + 80) if roomy else (52, box.top + 48)
        left = box.left + (20 if roomy else 4)
        q, flying = self._counted(stage, state, (left + 9, baseline + 33) if roomy else (left, baseline))
        name = write("Q =", (left, baseline), theme.text, size * 0.72, "math")
        x = left + (width("Q = ", size * 0.72, "math") + 4) * self.named
        digits = stage.words.format_field(q, "")
        # The run never stops on a line that is only passed through, so its count is dim.
        ink = theme.muted if state.moving else theme.text
        number = write(digits, (x, baseline), ink, size, "math", room=box.right - x - 40, role="q")
        noun = stage.words("label.mistakes", q=q)
        at = (left, baseline + 42) if roomy else (x + width(str(stage.facts.count), size, "math") + 20, baseline)
        # Before the word a cross would read as "times", and an empty ring would read as 0.
        indent, across = (0, width(noun, 32) + 22) if stage.facts.count <= FEW else (34, 12)
        count = [
            number,
            write(noun, (at[0] + indent, at[1]), theme.muted, 32),
            mark(stage, (at[0] + across, at[1] - 9), 7.5 if stage.facts.count <= FEW else 10),
        ]
        if FEW < stage.facts.count <= CROWD:
            count.append(marker((at[0] + across, at[1] - 9), 6, -1, theme.negative))
        opacity = while_counted(state) * self.counting
        picture = faded([*count, *faded([name], ramp(self.named, 0.6, 1))], opacity if q or self.gathered == 1 else 0)
        if roomy:
            picture += faded(_place_in_run(stage, state, (left, baseline + 88), box.right - left), self.steps)
        return picture + flying

    def _counted(self, stage: Stage, state: State, goal: XY) -> tuple[int, Picture]:
        """How many have arrived, and the marks that are on their way."""
        q = stage.facts.q(state.facing)
        if self.gathered == 1:
            return q, []
        indices = in_sight(stage, state.camera)[0]
        wrong = indices[stage.facts.mistakes(state.facing)[indices]]
        wrong = wrong[:: 1 + len(wrong) // _MOST_FLYING].tolist()[::-1]
        shares = [staggered(self.gathered, order, len(wrong), 0.45) for order in range(len(wrong))]
        ways = zip(wrong, shares, strict=True)
        flying = [mark(stage, bowed(mark_place(stage, state, i), goal, share), 9) for i, share in ways if 0 < share < 1]
        return q * shares.count(1) // max(1, len(wrong)), flying


def _place_in_run(stage: Stage, state: State, at: XY, room: float) -> Picture:
    if not state.place:
        return []
    trace, words, (step, phase) = stage.trace, stage.words, state.place
    text, flips = place_name(stage, step), len(within(trace.flips, -1, step - (phase != "done")))
    if flips > 1 and not trace.is_cyclic:
        text += f" · {words('label.flips', flips=flips)}"
    return [write(text, at, stage.theme.muted, 32, room=room, role="step")]
