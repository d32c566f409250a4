"""The letters of a film's formulas, chosen so that none means two things."""

import re
from collections.abc import Sequence
from typing import NamedTuple

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Symbols(NamedTuple):
    """Each field is named as the article writes it. `k` and `b` are a line's slope and intercept.

    `z0` and `z1` are the standardised inputs.
    """

    w0: str = "w₀"
    w1: str = "w₁"
    w2: str = "w₂"
    x: str = "x"
    y: str = "y"
    k: str = "k"
    b: str = "b"
    z0: str = "x′"
    z1: str = "y′"
    textbook: bool = False


ARTICLE = Symbols()
TEXTBOOK = Symbols("w₁", "w₂", "b", "x₁", "x₂", "m", "c", "z₁", "z₂", textbook=True)
NOTATIONS = {"article": ARTICLE, "textbook": TEXTBOOK}


def as_symbol(name: str) -> str | None:
    """A column's name as a formula would write it, if it is one letter with perhaps a number."""
    match = re.fullmatch(r"([A-Za-z])_?([0-9₀-₉]?)", name)
    return match[1] + match[2].translate(SUBSCRIPTS) if match else None


def symbols_for(notation: str, features: Sequence[str], weights: Sequence[str] | None = None) -> Symbols:
    """`weights` are the author's own names for them."""
    symbols = NOTATIONS[notation]
    if weights:
        symbols = symbols._replace(w0=weights[0], w1=weights[1], w2=weights[2])
    taken = {symbols.w0, symbols.w1, symbols.w2, "Q"}
    # Columns that are named like variables are the variables, unless the textbook has others.
    own = [as_symbol(name) or "" for name in features] if not symbols.textbook else ["", ""]
    pairs = (own, [symbols.x, symbols.y], ["x₁", "x₂"], ["u", "v"], ["p", "q"])
    x, y = next(pair for pair in pairs if all(pair) and pair[0] != pair[1] and taken.isdisjoint(pair))
    taken |= {x, y, *filter(None, map(as_symbol, features))}
    k = next(letter for letter in (symbols.k, *"mastrg") if letter not in taken)
    b = next(letter for letter in (symbols.b, *"cdhefj") if letter not in taken)
    if not symbols.textbook:
        symbols = symbols._replace(z0=f"{x}′", z1=f"{y}′")
    return symbols._replace(x=x, y=y, k=k, b=b)
