"""The run's key moments, for one printed sheet."""

from dataclasses import dataclass

from perceptron.story import remarks
from perceptron.story.brief import Brief, Budget
from perceptron.story.pacing import within
from perceptron.story.timeline import Beat, Move, beat
from perceptron.story.words import Phrase

PANELS = 6


@dataclass(frozen=True)
class Panel:
    """`kind` is that of the training move whose last picture the panel shows."""

    kind: str
    step: int
    said: tuple[Phrase, ...]


def beats(brief: Brief, budget: Budget) -> list[Beat]:
    trace = brief.trace
    first, last = brief.steps or (1, len(trace.steps))
    whole = last == len(trace.steps)
    until = trace.result.step if whole and trace.result.step >= first else last
    updates = within(trace.updates, first - 1, until)
    wanted = [(step, "count") for step in updates[:1]]
    for step in within(trace.flips, first - 2 if first == 1 else first - 1, until)[:1]:
        wanted += [(step, "flipped"), *([(step, "count")] if step else [])]
    wanted += [(step, "count") for step in within(trace.verticals, first - 1, until)[:1]]
    wanted += [(updates[len(updates) * share // 8], "count") for share in (4, 6, 2, 7, 1, 3, 5) if updates]
    middle = sorted(list(dict.fromkeys(wanted))[: PANELS - 2])
    panels = [_rest(brief, first - 1) if first > 1 else Panel("start", 0, (remarks.start(brief),))]
    panels += [_panel(brief, step, kind) for step, kind in middle]
    panels.append(Panel("result", trace.result.step, (remarks.result(brief),)) if whole else _rest(brief, last))
    return [beat("sheet", [], Move("sheet", tuple(panels), hold=5))]


def _rest(brief: Brief, step: int) -> Panel:
    return Panel("rest", step, (brief.words.phrase("training.resume", step=step, q=brief.trace.state(step).q),))


def _panel(brief: Brief, step: int, kind: str) -> Panel:
    if kind == "flipped":
        return Panel(kind, step, (remarks.flip_cause(brief, step), *remarks.flip_effect(brief, step)))
    effect = remarks.state(brief, brief.trace.moment(step).weights) or remarks.motion(brief, step)
    return Panel(kind, step, (remarks.change(brief, step, explain=False), *filter(None, [effect])))
