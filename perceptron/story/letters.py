"""The letters that a lecture adds to the film's notation, chosen so that none means two things."""

from dataclasses import dataclass

from perceptron.story.facts import Facts
from perceptron.story.symbols import as_symbol


@dataclass(frozen=True)
class Letters:
    """`w` is the weights' arrow, `point` a point's, `count` a number of updates, and `unit` a separating direction."""

    w: str
    point: str
    label: str
    rate: str
    count: str
    radius: str
    gamma: str
    unit: str

    @property
    def push(self) -> str:
        """What a mistake adds to `w`."""
        return self.rate + self.label + self.point


def letters_for(facts: Facts) -> Letters:
    symbols = facts.words.symbols
    taken = {*facts.words.weights, *facts.variables, symbols.x, symbols.y, symbols.k, symbols.b}
    taken |= {as_symbol(name) or name for name in facts.features}
    point = "xpaoe"
    if facts.trace.scaling:
        point = "zpaoe"
    chosen = []
    # Each has more candidates than a script has names to take from it, and no two share one.
    for candidates in ("wvWVU", point, "ytlLT", "ηαλεκ", "knjiN", "RDMSP", "γδρμσ", "uqgsr"):
        chosen.append(next(letter for letter in candidates if letter not in taken))
    return Letters(*chosen)
