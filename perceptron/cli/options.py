"""Every option, as `--help` shows it. Values are checked by the library, which Python callers reach too."""

from perceptron.cli.parsing import Option, headed
from perceptron.learning.options import OPTIONS, spelled


def training_option(name: str) -> Option:
    declared = OPTIONS[name]
    if declared.value is None:
        return Option(spelled(name), None, declared.meaning, is_flag=True, default=None)
    return Option(spelled(name), declared.value, declared.meaning, declared.usual, type=int if declared.whole else str)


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
SHOW_NOTATION = Option(
    "--notation", "article|textbook", "x, y, w0, w1, w2; or x1, x2, w1, w2, b.", "textbook for a --textbook run"
)

PICTURE = headed(
    "Picture",
    Option(
        "--scene",
        "NAME",
        "training, explainer, data, neuron, line, sign-flip, vertical, classify, many-lines, summary, landscape, "
        "compare or storyboard. Join several with commas.",
        "training",
    ),
    Option("--quality", "low|medium|high|4k", "A preset size and frame rate."),
    Option("--size", "WxH", "In pixels.", "1920x1080; 800x450 for a GIF"),
    Option("--fps", "N", "Frames a second.", "60; 25 for a GIF", type=int),
    Option("--theme", "dark|light|FILE", "The colours. FILE is TOML.", "dark"),
    Option("--layout", "wide|square|tall|plane", "Where things go.", "the nearest to the size"),
    Option("--lang", "en|ru", "The film's language.", "en"),
    Option("--title", "TEXT", "The film's title."),
    Option("--no-captions", None, "Leave the captions out of the picture.", is_flag=True),
    Option("--new", "X,Y", "A new point for the classify scene. May repeat.", multiple=True),
)
TIME = headed(
    "Time",
    Option("--steps", "A:B", "Only these steps, from 1, both included.", "all"),
    Option("--at", "STEP", "A still of the state after this step; 0 is the start.", "a .png has the result", type=int),
    Option("--speed", "FACTOR", "2 is twice as fast.", 1, type=float),
    Option("--duration", "SECONDS", "Fit the film to this length.", type=float),
)
WORDS = headed(
    "Words",
    Option("--script", "FILE", "Your own words for the film. Start from the one that -o script.toml writes."),
    Option("--narrate", None, "Speak the words. Needs the voice extra.", is_flag=True),
    Option("--voice", "NAME", "A Piper voice's name or file. Implies --narrate.", "the language's own"),
)
LIMITS = headed(
    "Limits",
    Option("--max-size", "SIZE", "Keep each file under this size, such as 5MB or 500kB."),
    Option("--jobs", "N", "How many threads encode a video.", "one a core, up to 4", type=int),
)
FILM = [*PICTURE, *TIME, *WORDS, *LIMITS]


def output(meaning: str, usual: str | None = None, *, multiple: bool = False) -> Option:
    option = Option("-o --output", "FILE", meaning, usual, multiple=multiple)
    option.heading = "Output"
    return option
