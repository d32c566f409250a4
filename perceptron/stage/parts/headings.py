"""One-line headings for a page of several plots: the legend, and a run's Q."""

from dataclasses import dataclass

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, as_role, faded, marker
from perceptron.drawing.text import RIGHT, width, write
from perceptron.stage.parts.chart import while_counted
from perceptron.stage.parts.points import mark
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State

_MARKER, _GAP = 32, 30


@dataclass(frozen=True, kw_only=True)
class LegendRow(Part):
    """The two classes, and the mark of a mistake."""

    box: Box

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, mistake = stage.theme, stage.words("label.legend_mistake")
        room = (self.box.width - width(mistake, 30) - 3 * _MARKER - 2 * _GAP) / 2
        (x, y), picture = self.box.at(0, 0.5), Picture()
        for label in (1, -1):
            name, colour = stage.facts.classes[label > 0], theme.of_class(label)
            picture.append(marker((x + 12, y), 11, label, colour))
            picture.append(write(name, (x + _MARKER, y + 9), colour, 30, "name", room=room))
            x += _MARKER + min(room, width(name, 30, "name")) + _GAP
        picture += [mark(stage, (x + 12, y), 8), write(mistake, (x + _MARKER, y + 9), theme.muted, 30)]
        return as_role("key", picture)


def q_of(stage: Stage, state: State, at: XY, size: float) -> Picture:
    """The Q of the line on screen. It is dim while the line is between two states."""
    colour = stage.theme.muted if state.moving else stage.theme.text
    digits = stage.words.format_field(stage.facts.q(state.facing), "")
    number = write(digits, (at[0] + width("Q = ", size, "math"), at[1]), colour, size, "math", role="q")
    return [write("Q =", at, colour, size, "math"), *faded([number], while_counted(state))]


def step_name(stage: Stage, step: int) -> str:
    return stage.words("label.step_only", step=step) if step else stage.words("label.start")


@dataclass(frozen=True, kw_only=True)
class Standing(Part):
    """Q on the left, and on the right the place in the run, if the picture has one."""

    layer = WORDS
    box: Box

    def draw(self, stage: Stage, state: State) -> Picture:
        baseline = self.box.centre[1] + 14
        picture = q_of(stage, state, (self.box.left, baseline), 50)
        if state.place:
            text = step_name(stage, state.place.step)
            if epoch := state.place.step and stage.trace.epoch(state.place.step):
                text = stage.words("label.epoch_step", epoch=epoch, step=state.place.step)
            picture.append(write(text, (self.box.right, baseline), stage.theme.muted, 32, align=RIGHT, role="step"))
        return picture
