"""The data sets that need no file."""

from collections.abc import Callable, Sequence
from random import Random

from perceptron.data.dataset import Dataset, Label
from perceptron.data.numbers import exact

Row = tuple[float, float, Label]


def _dataset(name: str, rows: Sequence[Row], features: tuple[str, str], classes: tuple[str, str]) -> Dataset:
    points = tuple((exact(x, name), exact(y, name)) for x, y, _ in rows)
    return Dataset(points, tuple(label for _, _, label in rows), features, classes, name)


def _insects() -> Dataset:
    rows: list[Row] = [
        (10, 50, -1), (20, 30, 1), (25, 30, 1), (20, 60, -1), (15, 70, -1),
        (40, 40, 1), (30, 45, 1), (20, 45, -1), (40, 30, 1), (7, 35, -1),
    ]  # fmt: skip
    return _dataset("insects", rows, ("width", "length"), ("caterpillar", "beetle"))


def _gate(name: str, truth: Callable[[bool, bool], bool]) -> Dataset:
    # With inputs 0 and 1 the article's rule learns AND for only half of the seeds.
    rows: list[Row] = [(x, y, 1 if truth(x > 0, y > 0) else -1) for x in (-1, 1) for y in (-1, 1)]
    return _dataset(name, rows, ("input A", "input B"), ("false", "true"))


def _vertical() -> Dataset:
    rows: list[Row] = [
        (-1, 9, -1), (-3, 5, -1), (-2, 1, -1), (-4, -2, -1), (-2, -5, -1), (-1, -9, -1),
        (1, 9, 1), (2, 6, 1), (4, 2, 1), (2, -1, 1), (3, -6, 1), (1, -9, 1),
    ]  # fmt: skip
    return _dataset("vertical", rows, ("x", "y"), ("left", "right"))


def _blobs() -> Dataset:
    rng = Random(7)
    centres: list[Row] = [(-1.6, 2.2, -1), (2.4, -0.8, 1)]
    rows = [(round(rng.gauss(x, 0.9), 1), round(rng.gauss(y, 0.9), 1), label) for x, y, label in centres * 30]
    return _dataset("blobs", rows, ("x", "y"), ("A", "B"))


def _circles() -> Dataset:
    cluster = [
        (0, 0.2), (1, 0.5), (0.4, 1.3), (-0.7, 1), (-1.3, 0.1),
        (-0.8, -0.9), (0.2, -1.3), (1.2, -0.7), (0.5, -0.3), (-0.5, 0.1),
    ]  # fmt: skip
    ring = [
        (3.6, 0.2), (3, 1.8), (2.3, 3), (0.6, 3.4), (-1, 3.7), (-2.3, 2.6), (-3.5, 1.4),
        (-3.4, -0.1), (-3.2, -1.9), (-2, -2.9), (-0.7, -3.8), (0.9, -3.4), (2.5, -2.7), (3.2, -1.3),
    ]  # fmt: skip
    rows: list[Row] = [(x, y, -1) for x, y in cluster]
    rows += [(x, y, 1) for x, y in ring]
    return _dataset("circles", rows, ("x", "y"), ("inner", "outer"))


BUILTINS: dict[str, Callable[[], Dataset]] = {
    "insects": _insects,
    "and": lambda: _gate("and", lambda a, b: a and b),
    "or": lambda: _gate("or", lambda a, b: a or b),
    "xor": lambda: _gate("xor", lambda a, b: a != b),
    "vertical": _vertical,
    "blobs": _blobs,
    "circles": _circles,
}
