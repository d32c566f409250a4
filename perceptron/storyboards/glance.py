"""The training scene as a GIF tells it. It is glanced at, so it is short, starts at once, and only has labels."""

from collections.abc import Iterator
from math import ceil

from perceptron.stage.run_verbs import go_to
from perceptron.stage.shots import Budget, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.timeline import fold, length
from perceptron.stage.verbs import SHORTEST, Verb, in_turn, wait
from perceptron.story.pacing import (
    Stretch,
    first_movement,
    span_of,
    stretches,
    telling_flip,
    telling_vertical,
    time_shares,
)
from perceptron.story.stops import within
from perceptron.story.words import Phrase
from perceptron.storyboards import replay_verbs as do
from perceptron.storyboards.lesson import speaker
from perceptron.trace.neuron import has_line

LONGEST = 24.5
_MOVING_SECONDS = 10
_HELD = 3
# An update gets its point ringed if it has this long.
_BRISK_UPDATE = 0.75


def shots(stage: Stage, budget: Budget) -> list[Shot]:
    """The fullest telling that is within the seconds and the frames. The run's key moments are given up last."""
    after, last = span_of(stage.facts)
    backward = within([stage.trace.backward_step or 0], after, last)
    # Until the line first moves there is nothing to watch, and that must not take long.
    dawn = first_movement(stage.facts, after, last)
    since = max(after, dawn - 1)
    moments = [*backward, *telling_flip(stage.facts, since, last), *telling_vertical(stage.facts, since, last)]
    tries = [(moments, share) for share in (1, 0.8, 0.6, 0.4, 0.2)] + [([], 0.4), ([], 0)]
    for detailed, share in tries:
        told = list(_told(stage, dawn, detailed, _MOVING_SECONDS * budget.detail * share))
        beats = fold(stage, told)
        frames = sum(1 + ceil(beat.moving * budget.fps) for beat in beats)
        if length(beats) <= LONGEST * budget.detail and frames <= budget.frames:
            break
    return told


def _told(stage: Stage, dawn: int, detailed: list[int], seconds: float) -> Iterator[Shot]:
    facts, trace, say = stage.facts, stage.trace, speaker(stage, "glance")
    after, last = span_of(facts)
    setting = do.setting(stage, after)
    if after:
        yield _shot("resume", say("step", last=after), setting=setting)
    elif trace.start.flip:
        yield _shot("start", say("flip"), wait(SHORTEST), do.turn_over(trace, 0, 0.7), setting=setting)
    else:
        yield _shot("start", say("start"), setting=setting)
    begin = max(after, min([dawn, *detailed]) - 1)
    if within(trace.updates, after, begin) and dawn < last:
        yield _shot(f"steps-{after + 1}-{begin}", None, do.clear(), go_to(trace, begin))
        after = begin
    parts = [part for part in stretches(facts, after, last, detailed) if part.updates]
    for part, share in zip(parts, time_shares(facts, parts, seconds), strict=True):
        said = _label(stage, part, part is parts[0])
        if part.detailed:
            yield from _moment(stage, part.last, said)
        else:
            yield _shot(f"steps-{part.after + 1}-{part.last}", said, _passing(stage, part, share))
    yield from _closing(stage, last)


def _shot(name: str, said: Phrase | None, *verbs: Verb, setting: Verb | None = None, rest: float = 0) -> Shot:
    return Shot(f"training.{name}", said, *verbs, setting=setting, rest=rest, spread=False, quick=True)


def _label(stage: Stage, part: Stretch, is_first: bool) -> Phrase:
    trace, say = stage.trace, speaker(stage, "glance")
    if is_first and not trace.settings:
        return say("loop")
    if is_first:
        return say("descends" if trace.is_gradient else "learns")
    if part.last == part.after + 1:
        return say("step", last=part.last)
    return say("steps", first=part.after + 1, last=part.last)


def _passing(stage: Stage, part: Stretch, seconds: float) -> Verb:
    trace = stage.trace
    each = seconds / (len(part.updates) + len(within(trace.flips, part.after, part.last)))
    if each >= _BRISK_UPDATE:
        return do.step_by_step(trace, part, min(1.05, each), idle=False)
    return do.rush(stage.facts, part, seconds, flips=0)


def _moment(stage: Stage, step: int, label: Phrase) -> Iterator[Shot]:
    """An update that leads to a flip or to a vertical line, or that goes the wrong way."""
    trace, say, name = stage.trace, speaker(stage, "glance"), f"step-{step}"
    turning = in_turn(do.look_at(trace, step), wait(SHORTEST), do.correct(trace, step, 0.8))
    if step == trace.backward_step:
        yield _shot(f"{name}.backward", say("backward"), turning, rest=1.2)
    elif step in trace.verticals and trace.state(step - 1).weights[1]:
        yield _shot(f"{name}.update", say("to_zero"), turning)
    elif trace.moment(step).q > trace.state(step - 1).q:
        yield _shot(f"{name}.update", say("worse"), turning, rest=0.5)
    else:
        yield _shot(f"{name}.update", label, turning)
    if step in trace.verticals:
        yield _shot(f"{name}.vertical", say("vertical"), rest=1.7)
    if trace.moment(step).flip:
        yield _shot(f"{name}.flip", say("flip"), do.announce_flip(), rest=1)
        said = say("flipped" if has_line(trace.moment(step).weights) else "flip")
        yield _shot(f"{name}.flipped", said, do.turn_over(trace, step, 1.1), rest=0.9)


def _closing(stage: Stage, last: int) -> Iterator[Shot]:
    trace, say = stage.trace, speaker(stage, "glance")
    if last < len(trace.steps):
        yield _shot("pause", say("step", last=last), do.clear(), go_to(trace, last), rest=_HELD)
        return
    if do.must_go_back(trace):
        said = say("back", step=trace.result.step) if trace.result.step else say("back_to_start")
        yield _shot("return", said, go_to(trace, last), do.go_back(trace, 1.3))
    said = say("left", q=trace.result.q) if trace.result.q else say("solved")
    if trace.ending == "diverged":
        said = say("diverged")
    elif trace.result.q and not stage.facts.separable:
        said = say("inseparable")
    yield _shot("result", said, do.conclude(trace), rest=_HELD)
