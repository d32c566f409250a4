"""The card that works out one point's sum, or else says what is going on."""

from perceptron.data.dataset import Point
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, marker, polygon, rounded
from perceptron.drawing.text import RIGHT, centred, fitting, width, write
from perceptron.drawing.theme import Theme
from perceptron.story.brief import Brief
from perceptron.story.figures import Sum, short


class SumCard:
    def __init__(self, brief: Brief, theme: Theme, box: Box) -> None:
        self._brief, self._theme, self._box = brief, theme, box
        self._inner = box.inset(20, 0)
        self.blank: Picture = [rounded(box, theme.card)]

    def rule(self) -> Picture:
        """How the neuron answers, for when no point is sampled."""
        theme, word = self._theme, self._brief.words("label.sum")
        left = self._inner.left + width(word, 32) + 10
        picture = list(self.blank)
        for row, (text, label) in enumerate([(f"= {self._brief.formula}", 0), ("≥ 0", 1), ("< 0", -1)]):
            y = self._baseline(row, 3)
            picture += [
                write(word, (self._inner.left, y), theme.muted, 32),
                write(text, (left, y), theme.text, 32, "math"),
            ]
            picture += self._class(label, (left + 96, y), self._inner.right - left - 96) if label else []
        return picture

    def worked(self, point: Point, label: int, total: Sum, *, answered: bool, was: int = 0) -> Picture:
        """`label` is 0 for a new point. For a sum after an update, `was` is the answer before it."""
        words, theme, inner = self._brief.words, self._theme, self._inner
        terms, outcome = total.terms(words), total.outcome(words)
        terms = fitting([terms, self._brief.formula], inner.width)
        lines = [whole] if (whole := fitting([f"{terms} {outcome}"], inner.width)) else [terms, outcome]
        rows = len(lines) + 2
        picture = [*self.blank, *self._heading(point, label, total, self._baseline(0, rows), bool(was))]
        for row, line in enumerate(lines, 1):
            at = inner.left, self._baseline(row, rows)
            picture.append(write(line, at, theme.text, 36 if rows == 3 else 30, "math", room=inner.width))
        if answered:
            picture += self._verdict(label, 1 if total.total >= 0 else -1, self._baseline(rows - 1, rows), was)
        return picture

    def flip(self, before: int, after: int | None) -> Picture:
        words, theme, inner = self._brief.words, self._theme, self._inner
        y = self._baseline(0, 2) + 6
        picture = [*self.blank, write("w → −w", (inner.left, y), theme.flip, 48, "math")]
        if after is not None:
            picture.append(
                write(f"Q: {before} → {after}", (inner.right, y), theme.flip, 48, "math", RIGHT, inner.width - 220)
            )
        return [*picture, write(words("label.flip_note"), (inner.left, self._baseline(1, 2)), theme.flip, 32)]

    def fast_forward(self, first: int, last: int) -> Picture:
        words, theme, inner = self._brief.words, self._theme, self._inner
        x, y = inner.left + 8, self._box.centre[1]
        icon = [
            polygon(((x + shift, y - 26), (x + shift + 38, y), (x + shift, y + 26)), theme.text) for shift in (0, 38)
        ]
        steps = words("label.leap", first=first, last=last) if last > first else words("label.step_only", step=last)
        return [
            *self.blank,
            *icon,
            write(words("label.fast"), (x + 104, y - 8), theme.text, 38),
            write(steps, (x + 104, y + 36), theme.muted, 32),
        ]

    def lines(self, heading: str, *formulas: tuple[str, str]) -> Picture:
        """A heading over formulas, each with its colour."""
        inner, rows = self._inner, len(formulas) + 1
        picture = [
            *self.blank,
            write(heading, (inner.left, self._baseline(0, rows)), self._theme.muted, 30, room=inner.width),
        ]
        for row, (text, colour) in enumerate(formulas, 1):
            at = inner.centre[0], self._baseline(row, rows) - 11
            picture.append(centred(fitting([text], inner.width), at, colour, 36, "math", inner.width))
        return picture

    def _baseline(self, row: int, rows: int) -> float:
        return self._box.inset(0, 9).at(0, (row + 0.5) / rows)[1] + 10

    def _class(self, label: int, at: XY, room: float) -> Picture:
        colour, name = self._theme.of_class(label), self._brief.classes[label > 0]
        return [
            marker((at[0] + 11, at[1] - 9), 10, label, colour),
            write(name, (at[0] + 32, at[1]), colour, 32, "name", room=room - 32),
        ]

    def _heading(self, point: Point, label: int, total: Sum, y: float, updated: bool) -> Picture:
        words, theme, inner = self._brief.words, self._theme, self._inner
        own = words.pair((short(point[0]), short(point[1])))
        inputs = f"z = {words.pair(total.inputs)}" if self._brief.trace.scaling else words.pair(total.inputs)
        aside = self._brief.classes[label > 0] if label else words("label.new_point")
        aside = words("label.after") if updated else aside
        needed = width(aside, style="name") if updated or not label else min(160, width(aside, style="name"))
        pair = (
            fitting([f"{own} → {inputs}"], (inner.width - 52 - needed) * 28 / 30) if self._brief.trace.scaling else ""
        )
        pair = pair or fitting([inputs], inner.width - 32)
        colour = theme.of_class(label) if label else theme.text
        picture: Picture = [
            marker((inner.left + 11, y - 9), 10, label, colour),
            write(pair, (inner.left + 32, y), theme.update, 30, "math", room=inner.width - 32),
        ]
        room = inner.width - 52 - width(pair, 30, "math")
        if room >= needed:
            picture.append(
                write(aside, (inner.right, y), theme.muted if updated else colour, style="name", align=RIGHT, room=room)
            )
        return picture

    def _verdict(self, label: int, answer: int, y: float, was: int) -> Picture:
        words, theme, inner = self._brief.words, self._theme, self._inner
        tense = "still_" if was == answer else "now_" if was else ""
        verdict = words(f"label.{tense}{'right' if answer == label else 'wrong'}") if label else ""
        left = inner.left + width(words("label.answer"), 32) + 16
        return [
            write(words("label.answer"), (inner.left, y), theme.muted, 32),
            *self._class(answer, (left, y), inner.right - left - width(verdict, 32, "bold") - 20),
            *([write(verdict, (inner.right, y), theme.text, 32, "bold", RIGHT)] if verdict else []),
        ]
