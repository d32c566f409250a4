"""Q as a share of all points, for chapters that are not about a run's steps."""

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import CROSS, Picture, Shape, rectangle, rounded, stamped
from perceptron.drawing.stage import Stage
from perceptron.drawing.text import write

_MOST_CELLS = 20


def tally(stage: Stage, q: int, colour: str, *, counting: bool = False) -> Picture:
    """While it is `counting`, the rest of the points are not yet known to be right."""
    if not (stage.cards and stage.layout.panel):
        return stage.big_q(q, colour)
    theme, box, count = stage.theme, stage.layout.panel.chart, len(stage.trace.dataset.points)
    middle = (box.top + box.bottom) / 2 + 8
    bar = Box(box.left + 20, middle - 22, box.right - 20, middle + 22)
    picture = stage.cards.chart.heading(q, colour)
    if count <= _MOST_CELLS:
        cells = bar.grid(count, 1, 6)
        picture += [rounded(cell, theme.track, 6) for cell in cells]
        picture.append(
            Shape(stamped(CROSS, [cell.centre for cell in cells[:q]], min(9, cells[0].width / 4)), theme.text, width=4)
        )
    else:
        picture += [rectangle(bar, theme.track), rectangle(bar.cut_left(bar.width * q / count)[0], theme.text)]
    words = stage.words("label.tally", wrong=q, right=count - q)
    return picture + ([] if counting else [write(words, (bar.left, bar.bottom + 38), theme.muted, room=bar.width)])
