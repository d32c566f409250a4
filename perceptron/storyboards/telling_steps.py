"""Which updates of a run show the rule best."""

from perceptron.stage.parts.working import terms_of, total_of
from perceptron.stage.stage import Stage
from perceptron.story.geometry import visible_change
from perceptron.story.stops import before_landing, within

_SEARCHED = 40


def step_to_explain(stage: Stage) -> int | None:
    """The update that shows the idea best: the first, if it is in sight, or else one that mends its point."""
    trace, facts = stage.trace, stage.facts

    def worth(step: int) -> tuple[bool, ...]:
        index, before, after = (
            trace.steps[step - 1].point or 0,
            trace.state(step - 1).weights,
            trace.moment(step).weights,
        )
        in_sight = facts.shows(before) and facts.shows(after)
        moves = visible_change(facts.line(before), facts.line(after)) > 0.04
        old, new = (total_of(terms_of(stage, weights, index)) for weights in (before, after))
        crosses = old * new < 0
        plainly = crosses and 6 * min(abs(old), abs(new)) > abs(new - old)
        return (
            max(map(abs, stage.spot_of(index))) <= 1,
            in_sight,
            step == trace.updates[0],
            trace.judge.verdict(after, index).right,
            bool(old),
            4 * trace.state(step - 1).q >= 3 * trace.state(0).q,
            crosses,
            moves,
            all(trace.judge.points[index]),
            plainly,
        )

    steps = [step for step in trace.updates[:_SEARCHED] if (verdict := trace.verdict(step)) and not verdict.right]
    return max(before_landing(facts, steps, 0) or steps[:1], key=worth, default=None)


def first_crossing(stage: Stage, after: int, stop: float) -> int | None:
    """Of the first few updates between two steps that mend their point, the one that does so most plainly."""
    trace, depths = stage.trace, {}
    for step in within(trace.updates, after, len(trace.steps))[:_SEARCHED]:
        if step >= stop or trace.moment(step).flip:
            break
        index, states = trace.steps[step - 1].point or 0, (trace.state(step - 1).weights, trace.moment(step).weights)
        old, new = (total_of(terms_of(stage, weights, index)) for weights in states)
        mends = old and trace.judge.verdict(states[1], index).right
        if mends and max(map(abs, stage.spot_of(index))) <= 1 and all(map(stage.facts.shows, states)):
            depths[step] = min(abs(old), abs(new))
    return max(list(depths)[:2], key=depths.__getitem__, default=None)
