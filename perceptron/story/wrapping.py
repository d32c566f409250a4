"""Where a sentence breaks into lines, in the picture and in subtitles."""

import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from math import inf

from perceptron.story.formula import FORMULA

# Russian prepositions, conjunctions and particles that belong to the word after them.
_LEANING = (
    "а в и к о с у во да до за из ко на не ни но об от по со "
    "без для ибо изо или как меж над обо ото под при про чем что"
)
_OPERATOR = "[=≈≠+−·×/<>≤≥←→]"
# A space inside any of these is no place to break.
_HELD = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<![\w-])(?:{_LEANING.replace(' ', '|')}) ",
        rf" {_OPERATOR}(?= )",
        rf"(?<= ){_OPERATOR} ",
        r" [—–]",
        r"“[^”]{0,26}”|«[^»]{0,26}»|\([−≈]?[0-9][^()]{0,24}\)",
        FORMULA.pattern,
    )
]
# What a break costs, beside the square of the share of each line that is left empty.
_AFTER_SENTENCE, _AFTER_CLAUSE, _ELSEWHERE = 0, 0.1, 0.16

Measure = Callable[[str], float]


def wrapped(text: str, room: float, measure: Measure = len) -> list[str]:
    """As few lines as fit. They break between sentences where they can, and are otherwise of even length."""
    words = [part for phrase in _phrases(text) for part in _fitting(phrase, room, measure)]
    space = measure(" ")
    ends = list(accumulate((measure(word) + space for word in words), initial=0))

    @cache
    def best(first: int) -> tuple[float, float, tuple[int, ...]]:
        """For the words from `first` on: the number of lines, their cost, and where each ends."""
        choices: list[tuple[float, float, tuple[int, ...]]] = [(inf if first < len(words) else 0, 0, ())]
        for stop in range(first + 1, len(words) + 1):
            length = ends[stop] - ends[first] - space
            if length > room and stop > first + 1:
                break
            lines, cost, stops = best(stop)
            cost += (1 - length / room) ** 2 + _cost_of_break(words[stop - 1])
            choices.append((lines + 1, round(cost, 9), (stop, *stops)))
        return min(choices)

    stops = best(0)[2]
    return [" ".join(words[first:stop]) for first, stop in zip((0, *stops), stops, strict=False)]


def _phrases(text: str) -> list[str]:
    """The runs of words that stay together."""
    held = {place for pattern in _HELD for match in pattern.finditer(text) for place in range(*match.span())}
    breaks = [space.start() for space in re.finditer(" ", text) if space.start() not in held]
    phrases = (text[start + 1 : end] for start, end in zip([-1, *breaks], [*breaks, len(text)], strict=True))
    return [phrase for phrase in phrases if phrase]


def _fitting(phrase: str, room: float, measure: Measure) -> list[str]:
    """A phrase that is longer than a whole line is broken after all: at a space, or else between letters."""
    parts = []
    while len(phrase) > 1 and measure(phrase) > room and not FORMULA.fullmatch(phrase):
        end = len(phrase)
        while end > 1 and (length := measure(phrase[:end])) > room:
            end = max(1, min(end - 1, int(end * room / length)))
        # A formula is never parted from its dollars.
        around = next((match for match in FORMULA.finditer(phrase) if match.start() < end < match.end()), None)
        if around:
            end = around.start() or around.end()
        elif (space := phrase.rfind(" ", 1, end + 1)) > 0 and "$$" not in phrase[space:end]:
            end = space
        parts.append(phrase[:end].rstrip(" "))
        phrase = phrase[end:].lstrip(" ")
    return [part for part in (*parts, phrase) if part]


def _cost_of_break(word: str) -> float:
    if re.search(r"[.?!…][”»)]?$", word):
        return _AFTER_SENTENCE
    return _AFTER_CLAUSE if word[-1] in ",:;—" else _ELSEWHERE
