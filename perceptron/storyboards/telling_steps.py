"""Which updates of a run show the rule best."""

from perceptron.stage.parts.working import terms_of, total_of
from perceptron.stage.stage import Stage
from perceptron.story.geometry import visible_change
from perceptron.story.stops import before_landing, within

_SEARCHED, _EARLY = 40, 5


def step_to_explain(stage: Stage) -> int | None:
    """The update that shows the idea best: in sight, one of the first, and mending its point."""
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
            step <= trace.updates[:_EARLY][-1],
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
    """The update between two steps that takes its point's sum most plainly across 0, of the first few that do."""
    trace, depths = stage.trace, {}
    for step in within(trace.updates, after, len(trace.steps))[:_SEARCHED]:
        if step >= stop or trace.moment(step).flip:
            break
        index, states = trace.steps[step - 1].point or 0, (trace.state(step - 1).weights, trace.moment(step).weights)
        old, new = (total_of(terms_of(stage, weights, index)) for weights in states)
        if old * new < 0 and max(map(abs, stage.spot_of(index))) <= 1 and all(map(stage.facts.shows, states)):
            depths[step] = min(abs(old), abs(new))
    return max(list(depths)[:2], key=depths.__getitem__, default=None)
