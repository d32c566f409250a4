"""The run, step by step: slow and in full the first time that something happens, and briskly after that."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from perceptron.stage.shots import Budget, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.timeline import fold, length
from perceptron.stage.verbs import Verb, wait
from perceptron.story import remarks
from perceptron.story.ending import ending
from perceptron.story.narrator import Narrator
from perceptron.story.pacing import Stretch, span_of, stretches, time_shares, worth_telling
from perceptron.story.stops import within
from perceptron.story.words import Phrase
from perceptron.storyboards import glance
from perceptron.storyboards import replay_verbs as do
from perceptron.storyboards.lesson import speaker

RUN_SECONDS = 62
# About what it takes to tell one update in full. The first, a flip and a rare state take more.
_STEP_SECONDS = 6.5
# The shares of a long run's time that go to its detailed steps, and to the rest.
_DETAILED, _QUICK = 0.55, 0.25
# A short run is told whole, even if that takes longer. A long one may run over a little, and keeps its key updates.
_WHOLE, _SLACK, _KEPT = 1.7, 1.2, 3
# A stretch goes step by step if it has this long for each of its steps.
_BRISK_STEP = 0.42
_MOST_BLINKS, _MOST_JUDGED = 8, 500


def shots(stage: Stage, budget: Budget) -> Iterable[Shot]:
    facts, seconds = stage.facts, RUN_SECONDS * budget.detail
    if stage.cuts and not facts.at:
        return glance.shots(stage, budget)
    updates = within(facts.trace.updates, *span_of(facts))
    is_alike = any(facts.trace.steps[step - 1].point is None for step in updates[:1])
    if facts.at or len(updates) <= (2 if is_alike else _WHOLE * seconds / _STEP_SECONDS):
        told = list(_told(stage, updates, 0))
        if facts.at or length(fold(stage, told)) <= _WHOLE * seconds:
            return told
    detailed = worth_telling(facts, *span_of(facts))[: int(_DETAILED * seconds / _STEP_SECONDS)]
    while True:
        told = list(_told(stage, detailed, max(_QUICK * seconds, seconds / 2 - _STEP_SECONDS * len(detailed))))
        if len(detailed) <= _KEPT * budget.detail or length(fold(stage, told)) <= _SLACK * seconds:
            return told
        detailed.pop()


def _told(stage: Stage, detailed: Sequence[int], quick_seconds: float) -> Iterator[Shot]:
    facts, teller = stage.facts, _Teller(stage)
    after, last = span_of(facts)
    parts = stretches(facts, after, last, detailed)
    yield from teller.opening(after)
    for part, share in zip(parts, time_shares(facts, parts, quick_seconds), strict=True):
        if part.detailed:
            yield from teller.step(part.last)
        elif part.updates:
            yield from teller.hurry(part, share)
        else:
            yield teller.idle(part)
    if not facts.at:
        yield from _closing(stage, last)


def _closing(stage: Stage, last: int) -> Iterator[Shot]:
    trace, say = stage.trace, speaker(stage, "replay")
    if last < len(trace.steps):
        yield Shot("training.pause", remarks.standing(stage.facts, last), do.clear(), rest=2.5)
        return
    if do.must_go_back(trace):
        said = say("back", step=trace.result.step) if trace.result.step else say("back_to_start")
        yield Shot("training.return", said, do.go_back(trace, 2.6), spread=False)
    yield Shot("training.result", ending(stage.facts), do.conclude(trace), think=1.5)


class _Teller:
    """The shots for each kind of stretch, which are asked for in the order of the film."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.facts, self.trace = stage, stage.facts, stage.trace
        self.say = speaker(stage, "replay")
        self.narrator = Narrator()

    def opening(self, step: int) -> Iterator[Shot]:
        trace, setting = self.trace, do.setting(self.stage, step)
        if step:
            yield Shot("training.resume", remarks.standing(self.facts, step), setting=setting)
            return
        yield Shot("training.start", remarks.start(self.facts), setting=setting)
        if not self.facts.at:
            notes = {"scaled": trace.scaling, "no_bias": not trace.has_bias, "epochs": trace.is_cyclic}
            yield from (Shot(f"training.{name}", self.say(name)) for name, holds in notes.items() if holds)
        if any(trace.start.weights):
            yield from self._remark("training.start", 0)
        yield from self._flip("training.start", 0)

    def step(self, step: int) -> Iterator[Shot]:
        name, is_first = f"training.step-{step}", self.narrator.is_new("update") and not self.facts.at
        begin = do.look_at(self.trace, step)
        if self.trace.verdict(step):
            yield self._sample(step, is_first)
            begin = wait(0)
        turning = do.correct(self.trace, step, 1.2 if is_first else 0.6)
        yield Shot(f"{name}.update", self._update(step, is_first), begin, turning, rest=0.9)
        if said := remarks.backward(self.facts, step):
            yield Shot(f"{name}.backward", said, think=1)
        yield from self._remark(name, step)
        yield from self._flip(name, step)

    def idle(self, part: Stretch) -> Shot:
        """Steps that change nothing."""
        trace, steps = self.trace, range(part.after + 1, part.last + 1)
        if self.facts.at:
            said = [*remarks.verdict(self.facts, part.last), self.say("unchanged")]
            return Shot(f"training.step-{part.last}.sample", said, do.look_at(trace, part.last))
        choices, verb = [self.say("idle", last=part.last)], do.count_through(part.after, part.last, 1)
        if len(steps) <= _MOST_JUDGED and all((judged := trace.verdict(step)) and judged.right for step in steps):
            named = self.say("right_until", first=steps[0], last=part.last)
            if len(steps) == 1:
                named = self.say("right_at", step=part.last)
            choices = [self.say("right", count=len(steps)), named]
        if len(steps) <= _MOST_BLINKS and trace.verdict(part.last):
            verb = do.step_by_step(trace, part, 0, idle=True)
        said = self.narrator.first_of(*choices)
        if part.last == 1 and trace.verdict(1):
            return Shot("training.step-1.sample", said, do.look_at(trace, 1, 0.9), spread=False)
        return self._quick(part, said, verb)

    def hurry(self, part: Stretch, seconds: float) -> Iterator[Shot]:
        trace, count = self.trace, part.last - part.after
        has_points = all(trace.steps[step - 1].point is not None for step in part.updates[:_MOST_BLINKS])
        if not has_points or seconds < _BRISK_STEP * (count + len(within(trace.flips, part.after, part.last))):
            epoch = trace.epoch(part.last)
            said = self.say("fast_epoch", last=part.last, epoch=epoch) if epoch else self.say("fast", last=part.last)
            yield self._quick(part, [said], do.rush(self.facts, part, seconds))
        elif trace.is_cyclic:
            yield from map(self._epoch, self._by_epoch(part))
        else:
            yield self._quick(part, [self.say("quicker", last=part.last)], do.step_by_step(trace, part, 0.9, idle=True))

    def _by_epoch(self, part: Stretch) -> list[Stretch]:
        ends = [step for step in range(part.after + 1, part.last) if step % self.facts.count == 0]
        edges = pairwise([part.after, *ends, part.last])
        return [Stretch(after, last, within(part.updates, after, last)) for after, last in edges]

    def _epoch(self, part: Stretch) -> Shot:
        epoch = self.trace.epoch(part.last)
        begins, ends = (step % self.facts.count == 0 for step in (part.after, part.last))
        if begins and ends:
            said = self.say("epoch", epoch=epoch, count=len(part.updates))
        elif begins or ends:
            said = self.say("epoch_begins" if begins else "epoch_ends", epoch=epoch)
        else:
            said = self.say("epoch_goes_on", epoch=epoch, last=part.last)
        return self._quick(part, [said], do.step_by_step(self.trace, part, 0.9, idle=True))

    def _quick(self, part: Stretch, said: list[Phrase], verb: Verb) -> Shot:
        return Shot(f"training.steps-{part.after + 1}-{part.last}", said, verb, quick=True, spread=False, rest=0)

    def _sample(self, step: int, is_first: bool) -> Shot:
        brief = remarks.brief_verdicts(self.facts, step)
        if is_first or not brief:
            said = self.narrator.each_of(remarks.verdict(self.facts, step))
        else:
            said = self.narrator.any_of(*brief)
        looking = do.look_at(self.trace, step, 2.8 if is_first else 0.9)
        return Shot(
            f"training.step-{step}.sample", said or self.say("step", step=step), looking, spread=False, rest=0.8
        )

    def _update(self, step: int, is_first: bool) -> list[Phrase]:
        facts = self.facts
        rule, changes = remarks.rule(facts, step), remarks.changes(facts, step)
        said = self.narrator.first_of(rule) if rule and is_first else []
        if not said or (self.trace.steps[step - 1].weight is not None):
            said += self.narrator.any_of(*changes) or [self.say("step_moves", step=step)]
        if (negative := remarks.negative_input(facts, step)) and self.narrator.is_new("negative input"):
            said.append(negative)
        elif (opposed := remarks.passes_out_of_sight(facts, step)) and self.narrator.is_new("opposed"):
            said.append(opposed)
        elif loss := remarks.loss_change(facts, step):
            said += self.narrator.first_of(loss)
        else:
            said += self.narrator.first_of(*remarks.effects(facts, step))
        return said

    def _remark(self, name: str, step: int) -> Iterator[Shot]:
        """A pause on an unusual state."""
        if not (found := remarks.unusual(self.facts, self.trace.moment(step).weights)):
            return
        kind, said = found
        if not self.narrator.is_new(kind):
            is_upright = kind == "vertical" and step in self.trace.verticals
            said = self.narrator.first_of(self.say("vertical_again", **said[0].values)) if is_upright else []
        if said:
            yield Shot(f"{name}.{kind}", said)

    def _flip(self, name: str, step: int) -> Iterator[Shot]:
        facts, trace = self.facts, self.trace
        if not trace.moment(step).flip:
            return
        outcome = self.narrator.first_of(remarks.flip_outcome(facts, step))
        if self.narrator.is_new("flip"):
            yield Shot(f"{name}.flip", remarks.flip_cause(facts, step), do.announce_flip(), think=1)
            said = [*remarks.flip_sides(facts, step), *outcome]
            yield Shot(f"{name}.flipped", said, do.turn_over(trace, step, 2), spread=False, rest=1)
        else:
            said = [*self.narrator.first_of(self.say("flip_again")), *outcome] or [remarks.standing(facts, step)]
            yield Shot(f"{name}.flip", said, do.turn_over(trace, step, 1.1), spread=False, rest=0.8)
