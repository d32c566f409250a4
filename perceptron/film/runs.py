"""All the training that a film needs. It is done here, before any story is told."""

from collections.abc import Sequence

from msgspec.structs import replace

from perceptron.catalogue import SCENES
from perceptron.film.options import Options
from perceptron.learning.lifted_run import LiftedUpdate, run_lifted
from perceptron.learning.lifting import Lift, lift
from perceptron.learning.separability import is_separable
from perceptron.learning.series import Outcome, default_runs, outcomes, varies_with_seed
from perceptron.learning.trainer import run
from perceptron.learning.training import train
from perceptron.messages import InputError
from perceptron.trace.model import Trace

_MOST_RACERS = 4


def runs_to_show(traces: Sequence[Trace], options: Options) -> tuple[Trace, ...]:
    given = tuple(traces) or (train(textbook=options.implies_textbook or None),)
    if not _is_race(options):
        if len(given) > 1:
            raise InputError(f"This scene shows one run, not {len(given)}. To race them, add --scene compare.")
        return given
    racers = _rivals(given[0]) if len(given) == 1 else given
    if len(racers) > _MOST_RACERS:
        raise InputError(f"The compare scene has room for {_MOST_RACERS} runs, not {len(racers)}.")
    for number, other in enumerate(racers[1:], 2):
        if (other.dataset.points, other.dataset.labels) != (racers[0].dataset.points, racers[0].dataset.labels):
            raise InputError(
                f"Run {number} was trained on different data from run 1, so their errors cannot be compared. "
                "Train them all on the same table, with the same --x, --y and --classes."
            )
    if options.names and len(options.names) != len(racers):
        raise InputError(f"--names has {len(options.names)} names for {len(racers)} runs. Give one for each.")
    return racers


def other_seeds(traces: Sequence[Trace], options: Options) -> tuple[tuple[Outcome, ...], ...]:
    """For each trace, the same training from other seeds. Empty where no scene could use them."""
    wanted = max(SCENES[name].runs for name in options.scene)
    if not wanted or options.at or not (_is_race(options) or is_separable(traces[0].dataset)):
        return ((),) * len(traces)
    count = options.runs or default_runs(traces, wanted)
    return tuple(_series(trace, count) for trace in traces)


def lift_and_run(trace: Trace, options: Options) -> tuple[Lift | None, tuple[LiftedUpdate, ...]]:
    """A third input and the rule's run with it, if a scene could show them."""
    if not any(SCENES[name].lifts for name in options.scene) or not (found := lift(trace.dataset)):
        return None, ()
    return found, run_lifted(trace.dataset, found)


def _series(trace: Trace, count: int) -> tuple[Outcome, ...]:
    if not trace.settings or not varies_with_seed(trace.settings):
        return ()
    return tuple(outcomes(trace, trace.settings, count))


def _is_race(options: Options) -> bool:
    return any(SCENES[name].races for name in options.scene)


def _rivals(trace: Trace) -> tuple[Trace, ...]:
    """The same training without flips and with them. A side that `trace` already is, is not trained again."""
    if not (own := trace.settings) or trace.is_gradient:
        raise InputError("This run cannot be raced with flips and without them. Give two to four traces to compare.")
    sides = (replace(own, flip="never"), replace(own, flip="worse"))
    return tuple(trace if side == own else run(trace.dataset, side, trace.scaling, trace.judge) for side in sides)
