"""Other seeds end on other lines, and in the gap between the classes they disagree."""

from collections.abc import Iterator, Sequence

import numpy as np

from perceptron.data.dataset import Point
from perceptron.drawing.shapes import between, ramp
from perceptron.learning.series import Outcome
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.limits import Fan
from perceptron.stage.parts.specimen import Specimen
from perceptron.stage.run_verbs import turn
from perceptron.stage.shots import Budget, FalseForTrace, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.stage.verbs import Verb, change, hide, in_turn, put, show, together, wait
from perceptron.story.facts import Facts
from perceptron.story.geometry import Line, Spot, height
from perceptron.storyboards.classify import drop
from perceptron.storyboards.lesson import ground, speaker
from perceptron.trace.neuron import weighted_sum

# More lines than this add nothing to the picture.
_MOST_DRAWN = 200


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    say, facts, trace = speaker(stage, "many_lines"), stage.facts, stage.trace
    solved = _solved(facts)
    lines = tuple(facts.view.line(outcome.result.weights) for outcome in solved[:_MOST_DRAWN])
    wide = stage.home
    setting = arrange(
        *ground(stage, key=False, scaled=True),
        Sides(),
        Boundary(),
        camera=wide,
        weights=facts.result,
        place=Place(trace.result.step),
    )
    runs = len(facts.series[0])
    said = say("fan" if len(solved) == runs else "fan_partly", runs=runs, good=len(solved))
    fan = in_turn(put(Fan(lines=lines, spread=0)), change(Fan, 1.9, easing=ramp, spread=1))
    yield Shot("many-lines.fan", said, hide(Sides, seconds=0.4), fan, setting=setting)

    point = _most_disputed(facts, solved)
    sums = [weighted_sum(outcome.result.weights, point) for outcome in solved]
    above, below = sum(total > 0 for total in sums), sum(total < 0 for total in sums)
    if above and below:
        spot = facts.view.spot(point)
        sides = [_line_that_says(lines, spot, label) for label in (1, -1)]
        land = together(change(Fan, 0.6, opacity=0.3), drop(stage, wide, point, "disputed", known=0), show(Sides()))
        tint = change(Specimen, 0.3, tag="disputed", known=1, stranger=True)
        first, second = (turn(facts.weights_of(line), 0.8) for line in sides)
        undecided = (
            hide(Sides),
            turn(facts.result, 0.6, place=Place(trace.result.step)),
            change(Fan, 0.45, opacity=0.6),
            change(Specimen, 0.45, tag="disputed", known=0),
        )
        verbs = (
            together(land, first),
            tint,
            wait(0.6),
            second,
            wait(0.6),
            together(*undecided, _tally(stage, above, below)),
        )
        yield Shot("many-lines.vote", say("vote"), *verbs, rest=1.4)


def _line_that_says(lines: Sequence[Line], spot: Spot, label: int) -> Line:
    """One that gives this answer plainly, but is no outlier."""
    ordered = sorted(lines, key=lambda line: label * height(line, spot))
    agreeing = [line for line in ordered if label * height(line, spot) > 0] or ordered[-1:]
    return agreeing[len(agreeing) * 4 // 5]


def _tally(stage: Stage, above: int, below: int) -> Verb:
    box, labels = stage.places.corner or stage.places.tally, []
    if stage.layout.name != "wide":
        box = box._replace(left=stage.layout.content.left, right=stage.layout.content.right)
    side_by_side = box.height < 100
    for (label, count), cell in zip(
        ((1, above), (-1, below)), box.grid(1 + side_by_side, 2 - side_by_side, 0), strict=True
    ):
        text = stage.words("label.votes", n=count, name=stage.facts.classes[label > 0])
        at, colour = between(box.centre, cell.centre, 1 if side_by_side else 0.5), stage.theme.of_class(label)
        labels.append(
            Label(tag=f"votes {label}", text=text, at=at, colour=colour, size=46, style="name", room=cell.width)
        )
    return show(*labels)


def _solved(facts: Facts) -> list[Outcome]:
    if not facts.trace.settings:
        raise FalseForTrace("a recorded loop cannot be run again")
    if not facts.separable:
        raise FalseForTrace("no line separates this data")
    solved = [outcome for outcome in facts.series[0] if not outcome.result.q]
    if len({outcome.result.weights for outcome in solved}) < 2:
        raise FalseForTrace("fewer than two runs end on different correct lines")
    return solved


def _most_disputed(facts: Facts, solved: list[Outcome]) -> Point:
    """A round point on which the lines split most evenly, where they lie far enough apart for that to be seen."""
    free = list(dict.fromkeys(facts.view.point((u / 25, v / 25)) for u in range(-20, 21) for v in range(-20, 21)))
    places = np.array([facts.view.spot(point) for point in free])
    lines = np.array([facts.view.line(outcome.result.weights) for outcome in solved])
    heights = places @ lines[:, :2].T + lines[:, 2]
    split = np.minimum((heights > 0).mean(axis=1), (heights < 0).mean(axis=1))
    # A line through the very point would have no vote.
    undecided = (np.abs(heights) < 1e-9).any(axis=1)
    return free[int(np.argmax(split + np.minimum(heights.std(axis=1), 0.15) - undecided))]
