"""Every option, as `--help` shows it. Values are checked by the library, which Python callers reach too."""

from perceptron.cli.parsing import Option, headed
from perceptron.film import option_table as film
from perceptron.learning.options import OPTIONS, spelled


def training_option(name: str) -> Option:
    declared = OPTIONS[name]
    if declared.value is None:
        return Option(spelled(name), None, declared.meaning, is_flag=True, default=None)
    return Option(spelled(name), declared.value, declared.meaning, declared.usual, type=int if declared.whole else str)


def film_option(name: str) -> Option:
    declared = film.OPTIONS[name]
    if declared.value:
        option = Option(spelled(name), declared.value, declared.meaning, declared.usual, multiple=declared.repeats)
    elif declared.usual:
        option = Option(f"--no-{name} {name}", None, declared.meaning, is_flag=True, flag_value=False, default=None)
    else:
        option = Option(spelled(name), None, declared.meaning, is_flag=True, default=None)
    option.heading = declared.heading or option.heading
    return option


TABLE = headed(
    "Data",
    Option("--x", "COLUMN", "The column across: its name, or its number from 1."),
    Option("--y", "COLUMN", "The column up. Columns are found when only one reading is possible."),
    Option("--sheet", "SHEET", "A workbook's sheet: its name, or its number from 1."),
    Option("--encoding", "CODEC", "A text file's encoding, such as cp1251.", "detected"),
)
LABELS = headed(
    "Data",
    Option("--label", "COLUMN", "The column of classes."),
    Option("--classes", "A,B", "A is -1 and B is +1. Rows of other classes are left out.", "the lower is -1"),
)
NAMES = headed(
    "Data",
    Option("--class-names", "A,B", "The names to show for -1 and +1."),
    Option("--axis-names", "X,Y", "The names to show for the two features."),
)
DATA = [*TABLE[:2], *LABELS, *NAMES, *TABLE[2:]]

TRAINING = headed("Training", *map(training_option, OPTIONS))
RUNS = headed("Training", Option("--runs", "N", "Train from N seeds in a row, to compare their answers.", type=int))
LOG = headed(
    "Log",
    Option("--weights", "A,B", "The columns of the weights of x and y.", "the two that are left"),
    Option("--bias", "COLUMN", "The column of the bias.", "b, bias or intercept"),
    Option("--threshold", "COLUMN", "In its place, a column of what the weighted inputs must reach.", "threshold"),
    Option("--no-bias", None, "The neuron has neither.", is_flag=True),
    Option("--step", "COLUMN", "The column that counts the steps.", "step, iter or iteration"),
    Option("--loss", "COLUMN", "The column of a loss to chart.", "loss or cost"),
    Option("--point", "COLUMN", "The column of the sampled point's row number in DATA.", "point or sample"),
    Option("--count-from", "0|1", "The number of DATA's first point.", "what the log shows", type=int),
    Option("--point-of", "last|next", "Whether a row has the point of the step before it or after it.", "the same"),
    Option("--zero", OPTIONS["zero"].value, OPTIONS["zero"].meaning, "as the program was seen to take it"),
    Option("--name", "TEXT", "The run's name in a comparison."),
)
SHOW_NOTATION = film_option("notation")
FILM = [film_option(name) for name, declared in film.OPTIONS.items() if declared.heading]


def output(meaning: str, usual: str | None = None, *, multiple: bool = False) -> Option:
    option = Option("-o --output", "FILE", meaning, usual, multiple=multiple)
    option.heading = "Output"
    return option
