"""Where the replay's parts go in each layout."""

from dataclasses import dataclass
from functools import lru_cache

from perceptron.drawing.layout import Box
from perceptron.stage.places import BESIDE_PLOT, UNDER_PLOT
from perceptron.stage.stage import Stage

_GAP, _TITLE, _LEGEND, _STRIP = 12, 54, 46, 72
_SUM, _WEIGHTS = 244, 226


@dataclass(frozen=True)
class ReplayPlaces:
    """A GIF and the `plane` layout are glanced at: they have a `tally` in place of the sum's card and the strip."""

    plot: Box
    title: Box | None = None
    legend: Box | None = None
    sum: Box | None = None
    weights: Box | None = None
    chart: Box | None = None
    strip: Box | None = None
    tally: Box | None = None


@lru_cache(maxsize=4)
def replay_places(stage: Stage) -> ReplayPlaces:
    if stage.layout.name == "plane":
        return _plane(stage)
    if stage.cuts:
        return _wide_glance(stage) if stage.layout.name == "wide" else _stacked_glance(stage)
    return {"wide": _wide, "square": _square, "tall": _tall}[stage.layout.name](stage)


def _wide(stage: Stage) -> ReplayPlaces:
    content = stage.layout.content
    main, aside = content.cut_left(content.width - 560, 30)
    title, main = _title(stage, main)
    legend, main = main.cut_top(_LEGEND)
    card, aside = aside.cut_top(_SUM, _GAP)
    weights, aside = aside.cut_top(_WEIGHTS, _GAP)
    chart, strip = aside.cut_top(aside.height - _STRIP - 8, 8)
    return ReplayPlaces(_framed(stage, main), title, legend, card, weights, chart, strip)


def _square(stage: Stage) -> ReplayPlaces:
    title, content = _title(stage, stage.layout.content)
    legend, content = content.cut_top(_LEGEND)
    upper, lower = content.cut_top(content.height - _SUM - 4, 4)
    card, strip = lower.cut_top(_SUM - 44, 4)
    main, aside = upper.cut_left(upper.width - 400, 20)
    weights, chart = aside.inset(0, 6).cut_top(_WEIGHTS + 60, _GAP)
    return ReplayPlaces(_framed(stage, main), title, legend, card, weights, chart, strip)


def _tall(stage: Stage) -> ReplayPlaces:
    title, content = _title(stage, stage.layout.content)
    card, content = content.cut_top(_SUM - 44, _GAP)
    row, content = content.cut_top(_WEIGHTS, 8)
    weights, chart = row.cut_left(row.width * 0.52, _GAP)
    strip, content = content.cut_top(40, 2)
    legend, main = content.cut_top(_LEGEND)
    return ReplayPlaces(_framed(stage, main), title, legend, card, weights, chart, strip)


def _wide_glance(stage: Stage) -> ReplayPlaces:
    content = stage.layout.content
    main, aside = content.cut_left(content.width - 336, 26)
    title = None
    if stage.title:
        title, aside = aside.cut_top(112, 4)
    tally, aside = aside.cut_top(172, _GAP)
    weights, aside = aside.cut_top(190, _GAP)
    chart, legend = aside.cut_top(min(230, aside.height - 150), 18)
    legend = legend.cut_top(132)[0]
    return ReplayPlaces(_framed(stage, main), title, legend, weights=weights, chart=chart, tally=tally)


def _stacked_glance(stage: Stage) -> ReplayPlaces:
    title, content = _title(stage, stage.layout.content)
    row, content = content.cut_top(184, 4)
    legend, main = content.cut_top(_LEGEND)
    if stage.layout.name == "tall":
        tally, weights = row.grid(2, 1, _GAP)
        return ReplayPlaces(_framed(stage, main), title, legend, weights=weights, tally=tally)
    tally, weights, chart = row.grid(3, 1, _GAP)
    return ReplayPlaces(_framed(stage, main), title, legend, weights=weights, chart=chart, tally=tally)


def _plane(stage: Stage) -> ReplayPlaces:
    """There is room for one row besides the tally, and a title has the first claim on it."""
    content = stage.layout.content
    if stage.title:
        title, content = content.cut_top(40)
        tally, main = content.cut_top(52)
        return ReplayPlaces(_framed(stage, main), title, tally=tally)
    tally, content = content.cut_top(52)
    legend, main = content.cut_top(40)
    return ReplayPlaces(_framed(stage, main), legend=legend, tally=tally)


def _title(stage: Stage, area: Box) -> tuple[Box | None, Box]:
    """The title's place, and what is left of the area. A tall page has a free row above its caption."""
    layout = stage.layout
    if not stage.title:
        return None, area
    if layout.name != "tall":
        return area.cut_top(_TITLE)
    right = layout.logo.left - _GAP if layout.logo else area.right
    return Box(area.left, layout.page.top + 12, right, (layout.caption or area).top), area


def _framed(stage: Stage, area: Box) -> Box:
    """The plot, with room for its ticks and names. On a tall page they go above it, clear of a phone's controls."""
    if stage.layout.name == "tall":
        return Box(area.left + BESIDE_PLOT, area.top + UNDER_PLOT + 4, area.right, area.bottom)
    return Box(area.left + BESIDE_PLOT, area.top + 6, area.right, area.bottom - UNDER_PLOT)
