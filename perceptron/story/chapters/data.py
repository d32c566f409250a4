"""Objects become points."""

from dataclasses import dataclass
from itertools import zip_longest

from perceptron.data.builtin import BUILTINS
from perceptron.story.brief import Brief, Budget
from perceptron.story.timeline import Beat, Move, beat

_MOST_ROWS = 10
# Of the built-in insects, these two look most like a beetle and a caterpillar.
_BEETLE, _CATERPILLAR = 6, 0


@dataclass(frozen=True)
class Examples:
    """Indices of the points to list. The first two, one of each class, are followed onto the plane."""

    rows: tuple[int, ...]
    insects: bool


def beats(brief: Brief, budget: Budget) -> list[Beat]:
    data, say = brief.trace.dataset, brief.words.phrase
    count = len(data.points)
    if data == BUILTINS["insects"]():
        facts = Examples(tuple(dict.fromkeys([_BEETLE, _CATERPILLAR, *range(count)])), insects=True)
        return [
            beat("objects", [say("data.insects")], Move("objects", facts, 1.8)),
            beat("measure", [say("data.measure")], Move("measure", facts, 1.2, hold=1.5)),
            beat("place", [say("data.place_insects")], Move("place", facts, 2.2), *_pointed_out(facts)),
            beat("all", [say("data.all_insects", n=count)], Move("all", facts, 2, hold=1.5)),
        ]
    by_class = [[i for i, label in enumerate(data.labels) if label == side][:_MOST_ROWS] for side in (1, -1)]
    rows = [index for pair in zip_longest(*by_class) for index in pair if index is not None]
    facts = Examples(tuple(rows[:_MOST_ROWS]), insects=False)
    return [
        beat("table", [say("data.table")], Move("table", facts, 1.5)),
        beat("place", [say("data.place")], Move("place", facts, 2.2), *_pointed_out(facts)),
        beat("all", [say("data.all", n=count)], Move("all", facts, 2, hold=1.5)),
    ]


def _pointed_out(facts: Examples) -> list[Move[Examples]]:
    return [Move(kind, facts, hold=1.2) for kind in ("first", "second")]
