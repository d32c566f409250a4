"""The points that a neuron learns from."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

Point = tuple[Decimal, Decimal]
Label = Literal[-1, 1]


class Dataset(Struct, frozen=True):
    """`features` names x and y. `classes` names −1, then +1. `builtin` lets a film translate those names."""

    points: tuple[Point, ...]
    labels: tuple[Label, ...]
    features: tuple[str, str]
    classes: tuple[str, str]
    builtin: str | None

    def class_name(self, label: int) -> str:
        return self.classes[label > 0]
