"""The frozen record of one run, as users hold it."""

from collections.abc import Iterable
from html import escape
from typing import Any

from perceptron.data.dataset import Label
from perceptron.files import PathLike
from perceptron.messages import counted
from perceptron.trace import file
from perceptron.trace.judge import Verdict
from perceptron.trace.parts import Ending, Result, Scaling, Settings, Start, State, Step
from perceptron.trace.report import summary
from perceptron.trace.run import Run
from perceptron.trace.tensors import without_tensors

__all__ = ["Ending", "Result", "Scaling", "Settings", "Start", "State", "Step", "Trace", "Verdict", "load"]


class Trace(Run, frozen=True, dict=True):
    """One run. Steps are numbered from 1, and 0 is the start. `settings` is None for a recorded loop."""

    def save(self, path: PathLike) -> None:
        file.save(self, path)

    def predict(
        self, points: Iterable[Any], *, x: str | int | None = None, y: str | int | None = None
    ) -> list[Label | None]:
        """−1 or +1 for each point, by the result's weights; None for a row with a missing value."""
        # Replaying a trace need not wait for the table readers.
        from perceptron.data.source import read_points

        rows = read_points(without_tensors(points), self.dataset.features, x=x, y=y)
        return [point and self.classify(point) for point in rows]

    def __repr__(self) -> str:
        first, second = self.dataset.classes
        return (
            f"<Trace of {first} and {second}: {counted(len(self.dataset.points), 'point')}, "
            f"{counted(len(self.steps), 'step')}, Q from {self.start.q} to {self.result.q}>"
        )

    def _repr_html_(self) -> str:
        return f"<pre>{escape(summary(self))}</pre>"


def load(path: PathLike) -> Trace:
    """Read a trace file, and count every Q in it again."""
    return file.read(path, Trace)
