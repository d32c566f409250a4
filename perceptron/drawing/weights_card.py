"""The three weights, as numbers and bars, and the line that they make."""

from collections.abc import Sequence
from decimal import Decimal
from math import copysign

from perceptron.data.numbers import ONE, ROUGH
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import Picture, rectangle, rounded
from perceptron.drawing.text import RIGHT, fitting, width, write
from perceptron.drawing.theme import Theme, mix
from perceptron.story.brief import Brief
from perceptron.story.figures import line_equation, short, short_pair
from perceptron.trace.neuron import Weights, has_line

_ROW, _BAR = 65, 290


class WeightsCard:
    """The bars' scale makes room for all of `expected`. `raw` weights are in the data's units even in a scaled run."""

    def __init__(self, brief: Brief, theme: Theme, box: Box, expected: Sequence[Weights], *, raw: bool = False) -> None:
        self._brief, self._theme, self._box, self._raw = brief, theme, box, raw
        self._scale = max(weight.copy_abs() for weights in expected for weight in weights) or ONE
        scaled = brief.trace.scaling and not raw
        self._names = [f"× {brief.words('label.scaled', name=name) if scaled else name}" for name in brief.features]
        if scaled and any(width(name, style="name") > _BAR for name in self._names):
            self._names = [f"× z({name})" for name in brief.bare_features]
        self._names.append(brief.words("label.bias"))

    def show(
        self, weights: Weights, lit: Sequence[int] = (), colour: str | None = None, *, aside: str | None = None
    ) -> Picture:
        """An `aside` takes the place of the line's equation."""
        values = [[self._brief.words.number(short(weight))] for weight in weights]
        card = self._card(values, list(map(self._share, weights)), lit, colour)
        if aside is None:
            return card + self._equation(weights, False)
        return card + ([write(aside, (self._box.left + 20, self._box.bottom - 19), self._theme.muted)] if aside else [])

    def change(
        self, before: Weights, after: Weights, progress: float, colour: str, lit: Sequence[int] | None = None
    ) -> Picture:
        """Old and new values side by side, while the bars go from one to the other."""
        lit = [index for index in range(3) if before[index] != after[index]] if lit is None else lit
        values, shares = [], []
        for index in range(3):
            old, new = map(self._brief.words.number, short_pair(before[index], after[index]))
            values.append([f"{old} → {new}", f"→ {new}"] if index in lit else [new])
            shares.append(self._share(before[index]) * (1 - progress) + self._share(after[index]) * progress)
        stale = 0 < progress < 1 and colour != self._theme.flip
        return self._card(values, shares, lit, colour) + self._equation(after if progress >= 1 else before, stale)

    def _share(self, weight: Decimal) -> float:
        """By the square root: the bias is often far larger than the rest, and would shrink their bars to nothing."""
        return copysign(min(1, abs(float(ROUGH.divide(weight, self._scale)))) ** 0.5, weight)

    def _card(self, values: list[list[str]], shares: list[float], lit: Sequence[int], colour: str | None) -> Picture:
        theme, box = self._theme, self._box
        picture: Picture = [rounded(box, theme.card)]
        for index, symbol in enumerate(self._brief.words.weights):
            row = Box(box.left + 8, box.top + 8 + index * _ROW, box.right - 8, box.top + 5 + (index + 1) * _ROW)
            ink = colour if colour and index in lit else theme.text
            if index in lit:
                picture.append(rounded(row, mix(theme.card, ink, 0.15), 10))
            bar = Box(row.left + 86, row.top + 41, row.left + 86 + _BAR, row.top + 54)
            middle, end = bar.centre[0], bar.at((1 + shares[index]) / 2, 0)[0]
            room = row.right - 12 - bar.right - 12
            value = fitting(values[index], room)
            picture += [
                write(symbol, (row.left + 12, row.top + 41), ink, 38, "math", room=68),
                write(self._names[index], (bar.left, row.top + 29), theme.muted, style="name", room=_BAR),
                rectangle(bar, theme.track),
                rectangle(
                    bar._replace(left=min(middle, end), right=max(middle, end)), ink if index in lit else theme.muted
                ),
                rectangle(Box(middle - 1, bar.top - 3, middle + 1, bar.bottom + 3), theme.text),
                write(value, (row.right - 12, row.top + 42), ink, 36, "math", RIGHT, room),
            ]
        return picture

    def _equation(self, weights: Weights, stale: bool) -> Picture:
        brief, theme, box = self._brief, self._theme, self._box
        weights = weights if self._raw else brief.trace.in_data_units(weights)
        label, y = brief.words("label.line"), box.bottom - 19
        left = box.left + 20 + max(74, width(label) + 18)
        room = box.right - 20 - left
        if not has_line(weights):
            return [write(brief.words("label.no_line"), (box.left + 20, y), theme.line, 32)]
        equation = fitting([line_equation(weights, brief.view, brief.words)], room)
        colour = mix(theme.card, theme.line, 0.45) if stale else theme.line
        picture: Picture = [
            write(label, (box.left + 20, y), theme.muted),
            write(equation, (left, y), colour, 36, "math", room=room),
        ]
        hidden = brief.words("label.hidden")
        if not brief.view.shows(weights) and width(equation, 36, "math") + width(hidden) + 20 < room:
            picture.append(write(hidden, (box.right - 20, y), theme.muted, align=RIGHT))
        return picture
