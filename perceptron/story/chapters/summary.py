"""The result, and what was learned."""

from dataclasses import dataclass

from perceptron.story.brief import Brief, Budget
from perceptron.story.pacing import within
from perceptron.story.timeline import Beat, Move, beat

_MOST_LINES = 9


@dataclass(frozen=True)
class Journey:
    """A few steps on the way from the start to the best state."""

    steps: tuple[int, ...]


def beats(brief: Brief, budget: Budget) -> list[Beat]:
    trace, say = brief.trace, brief.words.phrase
    best = trace.result
    way = [0, *within(trace.updates, 0, best.step)]
    stops = min(len(way) - 1, _MOST_LINES)
    facts = Journey(tuple(way[round(index * (len(way) - 1) / max(stops, 1))] for index in range(stops + 1)))
    found = []
    if stops:
        said = say("summary.journey", steps=best.step, before=max(trace.start.q, trace.state(0).q), q=best.q)
        found.append(beat("journey", [said], Move("journey", facts, 0.45 * stops + 0.3, hold=0.6)))
    if not brief.separable:
        found.append(beat("overlap", [say("summary.overlap")], Move("overlap", facts, hold=4, fade=0.6)))
    moral = "enough" if not best.q else "unfinished" if brief.separable else "inseparable"
    return [
        *found,
        beat(
            "weights",
            [say("summary.weights" if brief.shows(brief.best) else "summary.numbers")],
            Move("weights", facts),
        ),
        beat("moral", [say(f"summary.{moral}")], Move("moral", facts, hold=4)),
    ]
