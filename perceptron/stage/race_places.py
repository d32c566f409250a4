"""Where a race's panels go in each layout."""

from typing import NamedTuple

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY
from perceptron.drawing.text import width
from perceptron.stage.parts.headings import under_title
from perceptron.stage.parts.lanes import BADGE, STATUS
from perceptron.stage.places import BESIDE_PLOT, UNDER_PLOT
from perceptron.stage.stage import Stage
from perceptron.story.race import race_of

_HEAD, _CLOCK, _GAP = 46, 210, 28
_LINE_OF_NAME = 34


class Cell(NamedTuple):
    title: Box
    plot: Box
    is_leftmost: bool
    is_lowest: bool


class RacePlaces(NamedTuple):
    """`foot` holds the chart, and then the scores."""

    legend: Box
    clock: XY
    cells: list[Cell]
    foot: Box


def race_places(stage: Stage) -> RacePlaces:
    layout, names = stage.layout, race_of(stage.facts).names
    count = len(names)
    head, body = under_title(stage)[1].cut_top(_HEAD, 4)
    foot_height = 200 if count > 3 or layout.name == "square" else 164
    panels, foot = body.cut_top(body.height - foot_height - 4, 4)
    panels = Box(panels.left + BESIDE_PLOT - 8, panels.top, panels.right, panels.bottom - UNDER_PLOT)
    columns = count if layout.name == "wide" else 2
    boxes = panels.grid(columns, -(-count // columns), _GAP)[:count]
    # Lines are never full, so a name needs more room than its width.
    lines = max(int(1.12 * width(name) / (boxes[0].width - BADGE)) + 1 for name in names)
    cells = []
    for run, box in enumerate(boxes):
        title, plot = box.cut_top(8 + _LINE_OF_NAME * min(lines, 3), STATUS)
        cells.append(Cell(title, plot, run % columns == 0, run + columns >= count))
    return RacePlaces(head._replace(right=head.right - _CLOCK), (head.right, head.centre[1] + 10), cells, foot)
