"""The numbers of a picture or of a step, as text in the film's language."""

from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from perceptron.stage.parts.boundary import Sides
from perceptron.stage.parts.fitting import Fit
from perceptron.stage.parts.lanes import Clock, lanes_of
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.sheet import Sheet
from perceptron.stage.state import Place, State
from perceptron.story.facts import Facts
from perceptron.story.figures import equals, short
from perceptron.story.race import race_of
from perceptron.trace.judge import Verdict
from perceptron.trace.neuron import Weights

_DIGITS = 6


class Row(NamedTuple):
    name: str
    text: str


class Table(NamedTuple):
    """The first row is the latest state, and the others tell how it came about."""

    heading: str
    rows: tuple[Row, ...]


class Subject(NamedTuple):
    """All of a state that its numbers depend on. `change` is the key of the words for a motion under way."""

    place: Place | None
    shown: Weights
    facing: Weights
    focus: int | None
    change: str | None


class Sight(NamedTuple):
    """A picture's subjects, one for each run on screen."""

    subjects: tuple[Subject, ...]
    place: Place | None = None
    is_still: bool = True


def sight_of(state: State) -> Sight:
    if clock := state.find(Clock):
        subjects = tuple(_subject(lane.own) for lane in lanes_of(state))
        return Sight(subjects, Place(clock.tick), not state.moving)
    if not state.place and not _shows_weights(state):
        return Sight(())
    subject = _subject(state)
    return Sight((subject,), state.place, not subject.change)


def _subject(state: State) -> Subject:
    change = None
    if state.flip:
        change = "player.flipping"
    elif state.moving:
        change = "player.moving"
    return Subject(state.place, state.shown, state.facing, state.focus, change)


def _shows_weights(state: State) -> bool:
    """A bare line has no sides, and a line among made-up points has no Q."""
    visible = [part for part in state.parts if part.opacity]
    has_points = any(isinstance(part, Points | Fit) for part in visible)
    return has_points and any(isinstance(part, Sides | Neuron | Sheet | Fit) for part in visible)


class Numbers:
    """A table for each run. The steps of compared runs are the ticks of their race's clock."""

    def __init__(self, facts: Facts) -> None:
        self._race, self._words = race_of(facts), facts.words
        self._runs = [_RunNumbers(facts.for_run(run)) for run in self._race.runs]
        self.last_step = max(map(self._race.end, self._race.runs))

    def of_picture(self, sight: Sight) -> tuple[Table, ...]:
        return self._named([self._runs[run].of_picture(subject) for run, subject in enumerate(sight.subjects)])

    def of_step(self, step: int) -> tuple[Table, ...]:
        race, tables = self._race, []
        for run, trace in enumerate(race.traces):
            is_over = step > race.end(run)
            tables.append(self._runs[run].of_place(Place(trace.result.step if is_over else race.step(run, step))))
        return self._named(tables)

    def _named(self, tables: list[Table]) -> tuple[Table, ...]:
        if len(tables) < 2:
            return tuple(tables)
        named = []
        for run, (heading, rows) in enumerate(tables):
            tag, name = self._words("player.run", tag=self._race.tags[run]), self._race.given_names[run]
            label = f"{tag} ({name})" if name else tag
            named.append(Table(f"{label}: {heading}", rows))
        return tuple(named)


class _RunNumbers:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._trace, self._words = facts, facts.trace, facts.words
        # Most steps start from the weights that the last one left.
        self._weights = lru_cache(8)(self._spell_weights)

    def of_place(self, place: Place) -> Table:
        *earlier, latest = self._states(place)
        return Table(self._heading(place), (latest, *self._sample(place.step), *earlier))

    def of_picture(self, subject: Subject) -> Table:
        words, place = self._words, subject.place
        if place and not subject.change and subject.shown == self._weights_at(place):
            heading, rows = self.of_place(place)
            if place.step and subject.focus == self._trace.steps[place.step - 1].point:
                return Table(heading, rows)
            return Table(heading, (*rows, *self._looked_at(subject)))
        line = f"{self._facts.equation(subject.facing)}; Q = {self._facts.q(subject.facing)}"
        now = Row(words(subject.change or "player.weights"), f"{self._named(subject.shown)}\n{line}")
        if not place or not subject.change:
            return Table(words("player.in_picture"), (now, *self._looked_at(subject)))
        if place.phase == "done":
            return Table(words("player.leaving", place=self._step_name(place.step)), (now,))
        return Table(self._heading(place), (now, *self._sample(place.step), *self._states(place)))

    def _weights_at(self, place: Place) -> Weights:
        if place.phase == "updated":
            return self._trace.moment(place.step).weights
        return self._trace.state(place.step - (place.phase == "sampled")).weights

    def _step_name(self, step: int) -> str:
        if not step:
            return self._words("player.start")
        return self._words("player.step_of", step=step, steps=len(self._trace.steps))

    def _heading(self, place: Place) -> str:
        parts = [self._step_name(place.step)]
        if epoch := place.step and self._trace.epoch(place.step):
            parts.append(self._words("player.epoch", epoch=epoch))
        if place == Place(self._trace.result.step):
            parts.append(self._words("player.result"))
        return " · ".join(parts)

    def _states(self, place: Place) -> list[Row]:
        """In order, and only as far as this phase, so that a class can predict the rest."""
        trace, (step, phase) = self._trace, place
        moment, rows = trace.moment(step), []
        if step and (before := trace.state(step - 1)).weights != moment.weights:
            rows.append(self._state("player.before", before.weights, before.q, trace.loss(step - 1)))
            if phase == "sampled":
                return rows
        name = "player.after" if rows else "player.weights"
        rows.append(self._state(name, moment.weights, moment.q, None if moment.flip else moment.loss))
        if moment.flip and phase == "done":
            rows.append(self._state("player.after_flip", moment.flip.weights, moment.flip.q, moment.loss))
        return rows

    def _state(self, key: str, weights: Weights, q: int, loss: float | None) -> Row:
        text = f"{self._weights(weights)}; Q = {q}"
        if loss is not None:
            # A trace holds its losses rounded.
            text += f"; {self._words('player.loss')} ≈ {self._words.number(short(Decimal(repr(loss)), _DIGITS))}"
        return Row(self._words(key), text)

    def _spell_weights(self, weights: Weights) -> str:
        return f"{self._named(weights)}\n{self._facts.equation(weights)}"

    def _named(self, weights: Weights) -> str:
        used = weights if self._trace.has_bias else weights[:2]
        text = "; ".join(map(self._value, self._words.weights, used))
        return f"{text} ({self._words('player.scaled')})" if self._trace.scaling else text

    def _value(self, name: str, true: Decimal) -> str:
        shown = short(true, _DIGITS)
        return f"{name} {equals(shown, true)} {self._words.number(shown)}"

    def _sample(self, step: int) -> tuple[Row, ...]:
        trace = self._trace
        index = trace.steps[step - 1].point if step else None
        verdict = trace.verdict(step)
        if index is None or not verdict:
            return ()
        before = trace.state(step - 1).weights
        sum_key = "player.sum" if before == trace.state(step).weights else "player.sum_before"
        return self._judged(index, before, verdict, "player.point", sum_key)

    def _looked_at(self, subject: Subject) -> tuple[Row, ...]:
        """A point that the picture singles out, though no step picked it."""
        if subject.focus is None or subject.change:
            return ()
        verdict = self._trace.judge.verdict(subject.shown, subject.focus)
        return self._judged(subject.focus, subject.shown, verdict, "player.marked", "player.sum")

    def _judged(self, index: int, weights: Weights, verdict: Verdict, point_key: str, sum_key: str) -> tuple[Row, ...]:
        facts, words, dataset = self._facts, self._words, self._trace.dataset
        point = dataset.points[index]
        worked = facts.sum(weights, point)
        terms = worked.terms(words)
        if not self._trace.has_bias:
            terms = terms.removesuffix(" + 0")
        answer = [words("player.on_line")] if verdict.on_line else []
        if verdict.answer:
            answer.append(facts.classes[verdict.answer > 0])
        outcome = words("player.right" if verdict.right else "player.wrong")
        return (
            Row(words(point_key), f"{facts.pair(point)}: {facts.classes[dataset.labels[index] > 0]}"),
            Row(words(sum_key), f"{terms} {worked.outcome(words)}"),
            Row(words("player.answer"), f"{', '.join(answer)}: {outcome}"),
        )
