"""Where a lesson's parts go in each layout."""

from dataclasses import dataclass

from perceptron.drawing.layout import Box, Layout

# Room beside and under a plot, for its ticks and names.
BESIDE_PLOT, UNDER_PLOT = 112, 76
_ASIDE_WIDTH, _ASIDE_HEIGHT, _STRIP = 340, 260, 290


@dataclass(frozen=True)
class Places:
    """`plot` is the floor's usual frame. `tally`, `corner` and `key` hold the counter, the small neuron and the legend.

    With one thing in `large`, the floor is in `small_plot`. With one in `strip`, it is in `short_plot`.
    The `plane` layout has no room for some of these.
    """

    plot: Box
    tally: Box
    corner: Box | None
    key: Box | None
    large: Box
    small_plot: Box | None
    strip: Box
    short_plot: Box


def places_in(layout: Layout) -> Places:
    if layout.name == "wide":
        return _side_by_side(layout.content)
    if layout.name == "plane":
        return _bare(layout.content)
    return _stacked(layout)


def _side_by_side(content: Box) -> Places:
    main, aside = content._replace(right=content.right - 20).cut_left(content.width - _ASIDE_WIDTH - 56, 36)
    tally, rest = aside.cut_top(176, 14)
    corner, key = rest.cut_top(min(340, rest.height - 150), 30)
    above, strip = main.cut_top(main.height - _STRIP)
    thumb, large = content.cut_left(330, 50)
    small_plot = Box.around(thumb.centre, thumb.width, thumb.width * 1.1)
    short_plot = _framed(above)._replace(bottom=above.bottom - 6)
    return Places(_framed(main), tally, corner, key, large, small_plot, strip, short_plot)


def _stacked(layout: Layout) -> Places:
    aside, main = layout.content.cut_top(_ASIDE_HEIGHT, 16)
    corner, rest = aside.cut_left(_ASIDE_WIDTH, 40)
    if layout.name == "square":
        tally, key = rest.cut_left(rest.width / 2, 30)
        key, plot = key.inset(0, 50), _framed(main)
    else:
        tally, key = rest.cut_top(172, 0)
        # The ticks go above the plot, clear of a phone's controls.
        plot = Box(main.left + BESIDE_PLOT, main.top + UNDER_PLOT, main.right, main.bottom)
    strip, below = main.cut_top(_STRIP, 10)
    large, thumb = layout.content.cut_top(min(760, layout.content.height * 0.66), 24)
    small_plot = Box.around(thumb.centre, min(thumb.width, thumb.height * 1.5), thumb.height)
    return Places(plot, tally, corner, key, large, small_plot, strip, below)


def _bare(content: Box) -> Places:
    tally, main = content.cut_top(68, 4)
    above, strip = main.cut_top(main.height - _STRIP + 10)
    return Places(_framed(main), tally, None, None, content, None, strip, above)


def _framed(area: Box) -> Box:
    return Box(area.left + BESIDE_PLOT, area.top + 8, area.right, area.bottom - UNDER_PLOT)
