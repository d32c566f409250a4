"""The commands. Each imports its work only when it runs, so that `--help` waits for nothing."""

from collections.abc import Sequence
from typing import Any

import click

from perceptron import __version__
from perceptron.cli import options
from perceptron.cli.parsing import Option, PointsCommand, Program, printing
from perceptron.export.formats import describe_formats
from perceptron.learning.defaults import DEFAULT_DATA, DEFAULT_TRACE

_VERSION = printing(lambda context: f"perceptron {__version__}")


@click.group(
    cls=Program,
    params=[
        Option("--version", None, "Show the version and exit.", is_flag=True, expose_value=False, callback=_VERSION)
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="""
        perceptron render -o training.gif
        perceptron render points.csv -o points.mp4
        perceptron train xor -o xor.json
        perceptron render --help
    """,
)
def program() -> None:
    """Train one neuron to separate two classes of points, and replay its run as a film."""


@program.command(
    params=[options.output("The trace, a .json file.", DEFAULT_TRACE), *options.DATA, *options.TRAINING, *options.RUNS],
    epilog="""
        perceptron train --seed 7 -o run.json
        perceptron train iris.csv --x petal_length --y petal_width --classes setosa,versicolor
        perceptron train and --textbook
        perceptron train --runs 10
    """,
)
@click.argument("data", metavar="[DATA]", nargs=-1)
def train(data: Sequence[str], output: str | None, runs: int | None, **training: Any) -> None:
    """Train the neuron, and save its run as a trace.

    DATA is a table (CSV, TSV, JSON or .xlsx; - for standard input), or a built-in set: insects (the default), and, or,
    xor, vertical, blobs or circles. With --runs, each run gets a row in a table, and the first is saved.
    """
    from perceptron.cli.actions import train_and_save

    train_and_save(data, output, runs, training)


@program.command(
    params=[options.output("The trace, a .json file.", DEFAULT_TRACE), *options.DATA, *options.LOG],
    epilog="""
        perceptron record points.csv log.csv -o run.json
        perceptron record points.csv log.csv --bias w0 --name "My C program"
    """,
)
@click.argument("data")
@click.argument("log")
def record(data: str, log: str, output: str | None, **given: Any) -> None:
    """Make a trace from the weights that your own program logged.

    DATA is the table or built-in set that it trained on. LOG is a table with one row to a state, the start first.
    Its bias, step, point and loss columns are found by their usual names, and the other two are the weights.
    """
    from perceptron.cli.actions import record_and_save

    reading = {option.name: given.pop(option.name) for option in options.DATA if option.name}
    record_and_save(data, log, output, reading, given)


@program.command(
    params=[
        options.output(
            f"The suffix picks the format: {describe_formats()}. May repeat.",
            "output/SCENE.mp4, or .png for a still",
            multiple=True,
        ),
        *options.DATA,
        *options.TRAINING,
        *options.FILM,
    ],
    epilog="""
        perceptron render --scene explainer -o explainer.mp4 -o explainer.srt
        perceptron render points.csv --theme light --max-size 1MB -o points.gif
        perceptron render run.json --steps 3:6 -o flip.mp4
        perceptron render run.json --at 13 -o vertical.png
    """,
)
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
def render(sources: Sequence[str], output: Sequence[str], **given: Any) -> None:
    """Make a film, a picture or slides of a run.

    SOURCE is a trace to replay, or a table or built-in set to train on first; the default is insects. The compare
    scene takes several.
    """
    from perceptron.cli.actions import render_sources

    training = {option.name: given.pop(option.name) for option in (*options.DATA, *options.TRAINING) if option.name}
    film = given | {"new": list(given["new"]) or None}
    render_sources(sources or [DEFAULT_DATA], output, training, film)


@program.command(
    params=[options.output("Write the table to this .csv file instead, with every digit."), options.SHOW_NOTATION],
    epilog="""
        perceptron show run.json
        perceptron show run.json -o steps.csv
    """,
)
@click.argument("trace")
def show(trace: str, output: str | None, notation: str | None) -> None:
    """Print a run as a table, a row for each step and flip."""
    from perceptron.cli.actions import show_steps

    show_steps(trace, output, notation)


@program.command(
    cls=PointsCommand,
    params=[options.output("Write the answers to this .csv file instead."), *options.TABLE],
    epilog="""
        perceptron predict run.json 35,40 15,50 -3,4
        perceptron predict run.json new.csv -o answers.csv
    """,
)
@click.argument("trace")
@click.argument("points", metavar="X,Y...", nargs=-1, required=True)
def predict(trace: str, points: Sequence[str], output: str | None, **table: Any) -> None:
    """Classify new points by a run's result.

    Give each point as X,Y in the data's own units, or give one table of them (- for standard input).
    """
    from perceptron.cli.predict import predict_points

    predict_points(trace, points, output, table)
