"""The whole lesson. The flip and the vertical line are told when the run meets them."""

from collections.abc import Iterator
from math import inf
from types import ModuleType

from perceptron.messages import note
from perceptron.stage.parts.points import Points, Ring
from perceptron.stage.parts.sight import FEW
from perceptron.stage.parts.working import Total
from perceptron.stage.run_verbs import fast_forward, flip_of, go_to, sample, update, updated
from perceptron.stage.shots import Budget, FalseForTrace, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place, State
from perceptron.stage.verbs import SHORTEST, Motion, Verb, at_once, change, hide, in_turn, put, show, together, wait
from perceptron.story.stops import within
from perceptron.storyboards import classify, data, line, many_lines, neuron, sign_flip, summary, vertical
from perceptron.storyboards.fix import crossing, one_fix, pull_back
from perceptron.storyboards.landing import landing
from perceptron.storyboards.lesson import (
    close_ring,
    light_dial,
    look_down,
    play_steps,
    shake_mistakes,
    show_sum,
    speaker,
    whole_set,
)
from perceptron.storyboards.telling_steps import first_crossing, step_to_explain
from perceptron.trace.model import Trace

_SWEEP_SECONDS = 4.5
_MOST_BLINKS, _MOST_PASSES, _MOST_PRACTISED = 2, 3, 2


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    yield from _chapters(stage, budget, {"data": data, "neuron": neuron, "line": line})
    yield from _training(stage, budget)
    if stage.facts.new or not _fails(stage):
        yield from _chapters(stage, budget, {"classify": classify})
    yield from _chapters(stage, budget, {"many-lines": many_lines, "summary": summary})


def _fails(stage: Stage) -> bool:
    """With a quarter of the points wrong at best, the lesson is the failure, and side matters only delay it."""
    return 4 * stage.trace.result.q >= stage.facts.count


def _chapters(stage: Stage, budget: Budget, storyboards: dict[str, ModuleType]) -> Iterator[Shot]:
    for name, storyboard in storyboards.items():
        try:
            yield from [] if name in budget.without else list(storyboard.shots(stage, budget))
        except FalseForTrace as reason:
            note(f"The {name} chapter is left out: {reason}.")


def _training(stage: Stage, budget: Budget) -> Iterator[Shot]:
    trace, facts, seconds = stage.trace, stage.facts, _SWEEP_SECONDS * min(budget.detail, 6)
    fix = step_to_explain(stage)
    flip = None if "sign-flip" in budget.without else sign_flip.own_flip(facts, (fix or 1) - 1)
    upright = None if "vertical" in budget.without else vertical.own_vertical(facts, fix or 0)
    at, mended = fix or 0, None
    yield from _start(stage, fix)
    if fix:
        yield from one_fix(stage, fix)
        if trace.settings and flip != fix:
            stop = min(flip or inf, upright or inf, trace.result.step)
            is_mended = trace.judge.verdict(trace.moment(fix).weights, trace.steps[fix - 1].point or 0).right
            crosses = None if is_mended or trace.moment(fix).flip else first_crossing(stage, fix, stop)
            at = crosses or _practised_to(trace, fix, stop)
            yield _rule(stage, fix, at - bool(crosses))
            if crosses:
                yield crossing(stage, crosses)
                mended = trace.steps[crosses - 1].point

    for step in sorted({flip or 0, upright or 0} - {0}):
        if step == upright:
            yield from _onward(stage, at, step - 1, seconds)
            yield from vertical.standing_up(stage, vertical.of_the_run(facts, step))
            at = step
        if step == flip:
            if step > at:
                yield from _into_trouble(stage, at, step, seconds, mended if step == at + 1 else None)
            yield from sign_flip.of_the_run(stage, step)
            at = step
    yield from landing(stage, at, _resume(stage), seconds)

    can_flip = trace.settings and trace.settings.flip != "never"
    if can_flip and not flip and "sign-flip" not in budget.without:
        yield from sign_flip.made_up(stage)
    if not upright and "vertical" not in budget.without and not _fails(stage):
        yield from vertical.standing_up(stage, vertical.made_up(facts))


def _start(stage: Stage, fix: int | None) -> Iterator[Shot]:
    """The first weights, and the steps before the one that is explained."""
    say, trace = speaker(stage, "fix"), stage.trace
    parts = whole_set(stage, steps=True)
    setting = arrange(*parts, camera=stage.home, weights=trace.start.weights, place=updated(trace, 0))
    said = [say("given" if any(trace.start.weights) else "zeros")]
    if trace.settings and not trace.settings.start:
        said = [say("random")]
    name = "training.start"
    if flipped := trace.start.flip:
        said.append(say("flips_first", before=trace.start.q, q=flipped.q))
        yield Shot(name, said, wait(1), flip_of(trace, 0, 1.6), setting=setting)
        name, said, setting = "training.pick", [], wait(0)
    first = min(fix or 0, *trace.updates[:1], len(trace.steps))
    if first > 1:
        # One ring is lost in a crowd that has many.
        dim = change(Points, 0.3, dim=float(stage.facts.count > FEW))
        earlier = [_blink(stage, step) for step in range(1, first - 1)[-_MOST_BLINKS:]]
        yield Shot(name, [*said, say("picks")], dim, *earlier, *_pick(stage, first - 1), setting=setting)
        name, said, setting = "training.skip", [], _resume(stage)
    elif said and fix and fix > first:
        look = sample(trace, first), close_ring()
        yield Shot(name, said, *look, setting=setting, rest=0)
        name, said, setting = "training.skip", [], hide(Ring, seconds=0.2)
    if fix and fix > first:
        yield Shot(
            name,
            [*said, say("skips")],
            play_steps(stage, first - 1, fix - 1, 3, flips=0),
            setting=setting,
        )
    elif said:
        begin = in_turn(sample(trace, fix), close_ring()) if fix else shake_mistakes()
        yield Shot(name, said, begin, setting=setting, rest=0)


def _practised_to(trace: Trace, fix: int, stop: float) -> int:
    """The last of the next few updates that need no explaining."""
    last = fix
    for step in within(trace.updates, fix, len(trace.steps))[:_MOST_PRACTISED]:
        if step >= stop or trace.moment(step).flip:
            break
        last = step
    return last


def _rule(stage: Stage, fix: int, last: int) -> Shot:
    """The rule in one sentence, while it is carried out again."""
    trace, verbs = stage.trace, [_resume(stage)]
    updates, sweep = within(trace.updates, fix, last), []
    if len(updates) > _MOST_PRACTISED:
        updates, sweep = updates[:2], [fast_forward(updates[1], last, 1.8)]
    for step in updates:
        dial = light_dial(trace.steps[step - 1].weight, 0.25)
        verbs += [sample(trace, step), together(close_ring(), dial), update(trace, step, 1), hide(Ring, seconds=0.2)]
    if last == fix:
        verbs.append(shake_mistakes())
    name = "rule" if trace.steps[fix - 1].weight is not None else "rule_all"
    return Shot(
        "training.rule",
        speaker(stage, "fix")(name),
        *verbs,
        light_dial(None),
        *sweep,
        go_to(trace, last),
        rest=0.3 if sweep else 1,
    )


def _pick(stage: Stage, step: int) -> list[Verb]:
    return [sample(stage.trace, step), close_ring(), change(Ring, 0.3, ticked=1), at_once(place=Place(step))]


def _blink(stage: Stage, step: int) -> Verb:
    """A step that changes nothing, at the quickest pace that does not flash."""
    verdict = stage.trace.verdict(step)
    return in_turn(sample(stage.trace, step), put(Ring(ticked=float(bool(verdict and verdict.right)))), wait(SHORTEST))


def _back_to_the_run(stage: Stage) -> Verb:
    """From a close-up, or from the sheet, to the usual set."""

    def bind(stage: Stage, start: State) -> Motion:
        camera = look_down(stage, 1.1) if start.camera.tilt else pull_back(stage)
        parts = arrange(*whole_set(stage, steps=True), camera=stage.home)
        return in_turn(camera, parts, at_once(focus=None))(stage, start)

    return bind


def _resume(stage: Stage) -> Verb:
    """Back to the usual set, and through the flip that the last update may have left to come."""

    def bind(stage: Stage, start: State) -> Motion:
        due = start.place and start.place.phase == "updated"
        return (flip_of(stage.trace, start.place.step) if start.place and due else wait(0))(stage, start)

    return in_turn(_back_to_the_run(stage), bind)


def _onward(stage: Stage, at: int, last: int, seconds: float) -> Iterator[Shot]:
    """The steps between two that are explained."""
    trace = stage.trace
    if within(trace.updates, at, last):
        updates = within(trace.updates, at, last)
        end = updates[-1]
        sweep = play_steps(stage, at, end, seconds, flips=0)
        said = speaker(stage, "fix")("then_right" if len(updates) == 1 and last - end > 2 else "again")
        name = f"training.steps-{at + 1}-{last}"
        picks = [_blink(stage, step) for step in range(end + 1, last + 1)[-_MOST_PASSES:]]
        verbs = sweep, *picks, hide(Ring, seconds=0), go_to(trace, last)
        yield Shot(name, said, *verbs, setting=_resume(stage), rest=0.1)


def _tie(stage: Stage, step: int) -> Shot | None:
    """A point on the line has a verdict that the picture alone does not explain."""
    trace, said = stage.trace, neuron.about_zero(stage)
    weights = trace.state(step).weights
    tied = [index for index in range(stage.facts.count) if trace.judge.verdict(weights, index).on_line]
    if not tied or not said:
        return None
    look = at_once(focus=tied[0]), close_ring(), show(Total()), wait(0.8), hide(Ring, Total, seconds=0.3)
    return Shot("training.tie", [speaker(stage, "fix")("tie"), *said], *look, setting=_resume(stage), rest=0)


def _into_trouble(stage: Stage, at: int, step: int, seconds: float, mended: int | None) -> Iterator[Shot]:
    """Up to the update after which the run flips. `mended` is the point whose close-up the film comes from, if any."""
    say, trace, facts = speaker(stage, "fix"), stage.trace, stage.facts
    yield from _onward(stage, at, step - 1, seconds)
    if facts.count <= FEW and step - 1 > at and (tie := _tie(stage, step - 1)):
        yield tie
    now, before = trace.steps[step - 1], trace.state(step - 1)
    index = now.point or 0
    look = (
        sample(trace, step),
        together(close_ring(), light_dial(now.weight)),
        show_sum(stage, stage.home, index, now.weights),
    )
    if mended is not None:
        yield Shot("training.pull-back", None, _resume(stage), rest=0, quick=True)
    said = say("too_low" if facts.labels[index] > 0 else "too_high")
    yield Shot("training.trouble", said, *look, setting=_resume(stage), rest=0.4)

    name, verbs = (
        "hurts" if now.q > before.q else "watch",
        [update(trace, step, 2.2), shake_mistakes(1, since=before.weights)],
    )
    if mended is not None and facts.mistakes(now.weights)[mended] > facts.mistakes(before.weights)[mended]:
        name, verbs = "undoes", [hide(Ring, Total, seconds=0.3), at_once(focus=mended), close_ring(), *verbs]
    yield Shot("training.backfire", say(name), *verbs, rest=0.1)
