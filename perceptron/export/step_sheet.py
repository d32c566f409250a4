"""The numbers of a beat's step as text, in the film's language."""

from collections.abc import Iterator

from perceptron.story.brief import Brief
from perceptron.story.chapters.compare import LETTERS
from perceptron.story.figures import equals, line_equation, short
from perceptron.story.timeline import Beat
from perceptron.trace.model import State

Row = tuple[str, str]
Table = tuple[str, tuple[Row, ...]]

_DIGITS = 6


def sheet(brief: Brief, beat: Beat) -> tuple[Table, ...]:
    """A table for each run on screen, and none for a beat outside a replay."""
    if beat.step is None:
        return ()
    words, trace = brief.words, brief.trace
    if beat.chapter == "compare":
        runs = {letter: Brief((one,), words) for letter, one in zip(LETTERS, brief.traces, strict=False)}
        tables = {letter: _step(run, min(beat.step, len(run.trace.steps))) for letter, run in runs.items()}
        return tuple((f"{letter}: {heading}", rows) for letter, (heading, rows) in tables.items())
    if beat.moves[-1].kind in ("return", "result"):
        best = trace.result.step
        return ((words("label.result"), (_state(brief, words("label.best", step=best), trace.state(best)),)),)
    return (_step(brief, beat.step),)


def _step(brief: Brief, step: int) -> Table:
    words, steps = brief.words, len(brief.trace.steps)
    heading = words("label.step", step=step, steps=steps) if step else words("label.start")
    return heading, (*_sample(brief, step), *_states(brief, step))


def _sample(brief: Brief, step: int) -> Iterator[Row]:
    trace, words = brief.trace, brief.words
    if not step or (index := trace.steps[step - 1].point) is None:
        return
    point, positive = trace.dataset.points[index], trace.dataset.labels[index] > 0
    worked = brief.sum(trace.state(step - 1).weights, point)
    verdict = words("label.right" if (worked.total >= 0) == positive else "label.wrong")
    yield words("player.point"), f"{words.pair(point)}: {brief.classes[positive]}"
    yield words("label.sum"), f"{worked.terms(words)} {worked.outcome(words)}"
    yield words("label.answer"), f"{brief.classes[worked.total >= 0]}: {verdict}"


def _states(brief: Brief, step: int) -> Iterator[Row]:
    trace, words = brief.trace, brief.words
    now = trace.after_update(step)
    if step and (before := trace.state(step - 1)) != now:
        yield _state(brief, words("player.before"), before)
        yield _state(brief, words("label.after"), now)
    else:
        yield _state(brief, words("label.weights"), now)
    if flip := trace.moment(step).flip:
        yield _state(brief, words("player.after_flip"), flip)


def _state(brief: Brief, name: str, state: State) -> Row:
    words = brief.words
    shown = [short(weight, _DIGITS) for weight in state.weights]
    weights = "; ".join(
        f"{weight} {equals(value, true)} {words.number(value)}"
        for weight, value, true in zip(words.weights, shown, state.weights, strict=True)
    )
    if brief.trace.scaling:
        weights += f" ({words('player.scaled')})"
    line = line_equation(brief.trace.in_data_units(state.weights), brief.view, words)
    return name, f"{weights}\n{line}\nQ = {state.q}"
