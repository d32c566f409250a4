"""What the lecture's own chapters share."""

from dataclasses import asdict, replace
from decimal import Decimal
from math import ceil
from typing import Any

from perceptron.drawing.layout import Box
from perceptron.stage.parts.points import Points, Ring
from perceptron.stage.stage import Stage
from perceptron.stage.state import State
from perceptron.stage.verbs import Motion, Verb, at_once, change, hide, in_turn, put, show, together, wait
from perceptron.story.figures import equals, short
from perceptron.story.letters import letters_for
from perceptron.story.words import Phrase
from perceptron.storyboards.lesson import Say, speaker
from perceptron.trace.model import Trace


def lecturer(stage: Stage, section: str) -> Say:
    """A speaker whose sentences may use the lecture's letters."""
    say, letters = speaker(stage, section), asdict(letters_for(stage.facts))

    def with_letters(name: str, /, **values: Any) -> Phrase:
        return say(name, **letters, **values)

    return with_letters


def is_rosenblatt(trace: Trace) -> bool:
    return trace.settings is not None and trace.settings.rule == "rosenblatt"


def insects_to_markers(stage: Stage, start: State) -> Motion:
    """Where a line must be seen to touch a point, an insect is too large to stand for it."""
    points = start.find(Points)
    if not points or not points.lifelike or not stage.facts.insects:
        return wait(0)(stage, start)
    twins = put(replace(points, tag="insects"), Points(opacity=0))
    return in_turn(twins, together(hide(Points, tag="insects", seconds=0.7), show(Points())))(stage, start)


def above_controls(stage: Stage, box: Box) -> Box:
    """The part of a box where words may stand."""
    return box._replace(bottom=min(box.bottom, stage.layout.lowest_words))


def signed(label: int) -> str:
    return "+1" if label > 0 else "−1"


def stated(stage: Stage, value: Decimal | float) -> str:
    """A value with its = or ≈, to follow a name."""
    true = value if isinstance(value, Decimal) else Decimal(f"{value:.12g}")
    shown = short(true, 3)
    return f"{equals(shown, true)} {stage.words.number(shown)}"


def tour(stage: Stage) -> Verb:
    """The ring goes round the points once more, and finds nothing."""
    count = stage.facts.count
    visits = [
        in_turn(at_once(focus=index), put(Ring(closed=0.6)), change(Ring, 0.45, closed=1))
        for index in range(0, count, ceil(count / 10))
    ]
    return in_turn(*visits, hide(Ring), at_once(focus=None))
