"""What each command does once its arguments are parsed. Every output is checked before any work."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import perceptron
from perceptron.cli import inputs
from perceptron.cli.console import say
from perceptron.cli.tables import Row, print_table, write_csv
from perceptron.data.table import listed
from perceptron.files import located, replacing, unused_name
from perceptron.learning.advice import advice
from perceptron.learning.defaults import DEFAULT_DATA, DEFAULT_TRACE
from perceptron.learning.plan import Plan
from perceptron.learning.series import Outcome, each_seed_alone
from perceptron.learning.training import first_run, plan_for
from perceptron.messages import InputError, require_choice
from perceptron.trace import report
from perceptron.trace.file import require_replaceable, was_trained_on
from perceptron.trace.log import trace_from_log
from perceptron.trace.model import Trace

if TYPE_CHECKING:
    from perceptron.film.options import Options as FilmOptions

Options = Mapping[str, Any]

# A recorded loop's floats have 17 digits, and their sums twice that.
_STEP_DIGITS = 10


def train_and_save(sources: Sequence[str], output: str | None, runs: int | None, training: Options) -> None:
    if len(sources) > 1:
        raise InputError(
            f"train takes one table, not {len(sources)} ({listed(sources)}). Join them into one: put the rows of each "
            "below the last, and add a column that says which class a row is, as in 1.2,3.4,moth. "
            "If it is one name with a space, put it in quotes."
        )
    data = sources[0] if sources else DEFAULT_DATA
    path = _trace_path(output, [data])
    _require_table(data)
    plan = _plan(data, training, runs)
    trace = _trained(plan)
    if runs:
        _print_series(plan, trace)
    _save(trace, path, named=output is not None)


def record_and_save(data: str, log: str, output: str | None, reading: Options, options: Options) -> None:
    path = _trace_path(output, [data, log])
    _require_table(data)
    if data == log == "-":
        raise InputError("Standard input cannot be both the data and the log. Give one of them as a file.")
    trace = trace_from_log(data, log, reading, options)
    say(report.summary(trace))
    _save(trace, path, named=output is not None)


def render_sources(sources: Sequence[str], outputs: Sequence[str], training: Options, film: Options) -> None:
    traces = _traces(sources, training, _checked_film(sources, outputs, film))
    made = perceptron.render(traces[0] if len(traces) == 1 else traces, list(outputs) or None, progress=True, **film)
    for path in made.paths:
        say(f"wrote    {path}")


def show_steps(source: str, output: str | None, notation: str | None) -> None:
    if notation is not None:
        require_choice("--notation", notation, report.NOTATIONS)
    path = None if output is None else inputs.checked_output(output, ".csv", [source])
    trace = inputs.load_trace(source)
    say(report.summary(trace, notation))
    if not path:
        say("")
    _deliver(report.step_rows(trace, notation), path, trace, _STEP_DIGITS)


def _require_table(data: str) -> None:
    if inputs.is_trace(data) and located(data).exists():
        raise InputError(f"{data} is a trace, not a table to train on. Give it to render, show or predict.")


def _trace_path(output: str | None, sources: Sequence[str]) -> Path:
    path = inputs.checked_output(DEFAULT_TRACE if output is None else output, ".json", sources)
    require_replaceable(path)
    return path


def _save(trace: Trace, path: Path, *, named: bool) -> None:
    """A file that the user did not name is replaced only by another try at the same training."""
    if not named and path.exists() and not (trace.settings and was_trained_on(path, trace.dataset)):
        kept = unused_name(path)
        with replacing(kept) as draft:
            shutil.copy2(path, draft)
        say(f"kept     the earlier {path} as {kept}")
    trace.save(path)
    say(f"wrote    {path}")


def _checked_film(sources: Sequence[str], outputs: Sequence[str], film: Options) -> "FilmOptions":
    """`render` checks these too, but only after the training."""
    from perceptron.export.formats import check_options, check_outputs, output_paths
    from perceptron.film.options import choose

    choices = choose(film)
    paths = output_paths(list(outputs) or None, choices)
    check_outputs(paths, (*inputs.files_among([*sources, film["script"], film["theme"]]), *choices.theme.files))
    check_options(paths, choices)
    return choices


def _deliver(rows: Iterable[Row], path: Path | None, trace: Trace, digits: int | None = None) -> None:
    if path:
        write_csv(rows, path, trace.dataset.classes + trace.dataset.features)
        say(f"wrote    {path}")
    else:
        print_table(rows, digits)


def _plan(data: str, training: Options, runs: int | None) -> Plan:
    return plan_for(data, None, training, 1 if runs is None else runs)


def _trained(plan: Plan) -> Trace:
    trace = first_run(plan)
    say(report.summary(trace))
    if text := advice(trace):
        say(f"advice   {text}")
    return trace


def _traces(sources: Sequence[str], training: Options, film: "FilmOptions") -> list[Trace]:
    """Traces are loaded first, so that a damaged one is refused before any training."""
    saved = list(filter(inputs.is_trace, sources))
    if len(saved) == len(sources):
        idle = {name: value for name, value in training.items() if name not in inputs.RENAMING}
        inputs.refuse_options(idle, f"{saved[0]}, a finished run", "Leave it out, or give the data to train again.")
    loaded = {path: inputs.load_trace(path, **{name: training[name] for name in inputs.RENAMING}) for path in saved}
    if film.implies_textbook:
        training = {**training, "textbook": True}
    return [loaded.get(source) or _trained(_plan(source, training, film.runs)) for source in sources]


def _print_series(plan: Plan, trace: Trace) -> None:
    runs = plan.runs
    hidden = not (sys.stderr and sys.stderr.isatty())
    with click.progressbar(each_seed_alone(plan, trace), runs, "Training", hidden=hidden, file=sys.stderr) as bar:
        series = list(bar)
    say("")
    print_table(_series_rows(trace, series))
    say(f"\nruns     {sum(not one.result.q for one in series):,} of {runs:,} reached Q = 0")


def _series_rows(trace: Trace, series: Iterable[Outcome]) -> Iterator[Row]:
    judge, notation = report.data_judge(trace), report.notation_of(trace)
    yield ["seed", *report.NOTATIONS[notation].weights, "Q", "line", "steps", "flips", "verticals"]
    for seed, steps, flips, verticals, result in series:
        weights = report.printed_weights(result, judge)
        yield [seed, *weights, result.q, report.printed_line(result, judge, notation), steps, flips, verticals]
