"""Every render option, declared once. The command line, its help and the checks derive from `RenderOptions`.

`--help` imports this, so it imports nothing slow.
"""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from typing import Annotated, Any, NamedTuple, TypedDict

from perceptron.catalogue import SCENES
from perceptron.drawing.layout import PAGES
from perceptron.files import PathLike
from perceptron.film import readers
from perceptron.limits import MAX_FILM_SECONDS, MAX_RUNS
from perceptron.messages import require_choice

# Manim's own presets: the height of a wide picture, and frames a second.
QUALITIES = {"low": (480, 15), "medium": (720, 30), "high": (1080, 60), "4k": (2160, 60)}
MAX_JOBS = 64


class Declared(NamedTuple):
    """`heading` is the option's place in the help, and None keeps it off the command line.

    `value` is how the help writes one, and None for a flag. A flag that is `usual` is turned off with "--no-".
    """

    heading: str | None
    read: readers.Reader
    value: str | None
    meaning: str
    usual: object = None
    repeats: bool = False


def _choice(choices: Collection[str], meaning: str, usual: str | None = None) -> Declared:
    def read(option: str, value: Any) -> Any:
        require_choice(option, value, choices)
        return value

    return Declared("Picture", read, "|".join(choices), meaning, usual)


def _flag(heading: str | None, meaning: str, *, usual: bool = False) -> Declared:
    return Declared(heading, readers.switch, None, meaning, usual)


def _theme(option: str, value: Any) -> object:
    from perceptron.drawing.theme import load_theme

    return load_theme(readers.path(option, value))


def _language(option: str, value: Any) -> object:
    from perceptron.story.language_files import languages

    require_choice(option, value, languages())
    return value


class RenderOptions(TypedDict, total=False):
    runs: Annotated[
        int | None,
        Declared("Training", readers.whole(1, MAX_RUNS), "N", "How many seeds a scene of many runs trains from."),
    ]
    scene: Annotated[
        str | Sequence[str] | type | None,
        Declared("Picture", readers.scenes, "NAME", f"{', '.join(SCENES)}. Join several with commas.", "training"),
    ]
    quality: Annotated[str | None, _choice(QUALITIES, "A preset size and frame rate.")]
    size: Annotated[
        str | tuple[int, int] | None,
        Declared("Picture", readers.size, "WxH", "In pixels.", "1920x1080; 800x450 for a GIF"),
    ]
    fps: Annotated[
        float | str | Fraction | None,
        Declared("Picture", readers.frame_rate, "N", "Frames a second, or 23.976, 29.97, 59.94.", "60; 25 for a GIF"),
    ]
    theme: Annotated[
        PathLike | None,
        Declared("Picture", _theme, "dark|light|FILE", "Colours, a font and a logo. FILE is TOML.", "dark"),
    ]
    transparent: Annotated[bool | None, _flag("Picture", "Leave the background out, for a video editor.")]
    layout: Annotated[str | None, _choice(PAGES, "Where things go.", "the nearest to the size")]
    view: Annotated[
        str | Sequence[Sequence[Any]] | None,
        Declared("Picture", readers.ranges, "X0:X1,Y0:Y1", "The ranges of the axes.", "the points and the line"),
    ]
    lang: Annotated[str | None, Declared("Picture", _language, "en|ru", "The film's language.", "en")]
    notation: Annotated[
        str | None,
        _choice(("article", "textbook"), "x, y, w0, w1, w2; or x1, x2, w1, w2, b.", "textbook for a --textbook run"),
    ]
    title: Annotated[str | None, Declared("Picture", readers.one_line, "TEXT", "The film's title.")]
    captions: Annotated[bool | None, _flag("Picture", "Leave the captions out of the picture.", usual=True)]
    names: Annotated[
        str | Sequence[str] | None, Declared("Picture", readers.names, "A,B,...", "The names of the compared runs.")
    ]
    new: Annotated[
        Iterable[str | Sequence[Any]] | None,
        Declared("Picture", readers.points, "X,Y", "A new point for the classify scene. May repeat.", repeats=True),
    ]
    steps: Annotated[
        str | tuple[int | None, int | None] | None,
        Declared("Time", readers.step_range, "A:B", "Only these steps, from 1, both included.", "all"),
    ]
    at: Annotated[
        int | str | Sequence[int] | None,
        Declared(
            "Time",
            readers.step_list,
            "STEP,...",
            "A still of the state after this step; 0 is the start. Several pick the storyboard's panels.",
            "a still has the result",
        ),
    ]
    speed: Annotated[float | None, Declared("Time", readers.real(0.1, 10), "FACTOR", "2 is twice as fast.", 1)]
    duration: Annotated[
        float | None, Declared("Time", readers.real(1, MAX_FILM_SECONDS), "SECONDS", "Fit the film to this length.")
    ]
    script: Annotated[
        PathLike | None,
        Declared("Words", readers.path, "FILE", "Your own words. Start from the script that -o script.toml writes."),
    ]
    narrate: Annotated[bool | None, _flag("Words", "Speak the words. Needs the voice extra.")]
    voice: Annotated[
        PathLike | None,
        Declared("Words", readers.path, "NAME", "A Piper voice or its file. Implies --narrate.", "the language's own"),
    ]
    max_size: Annotated[
        str | int | None,
        Declared("Limits", readers.byte_count, "SIZE", "Keep each file under this size, such as 5MB or 500kB."),
    ]
    jobs: Annotated[
        int | None,
        Declared("Limits", readers.whole(1, MAX_JOBS), "N", "How many cores make a video.", "all, up to 8"),
    ]
    cache: Annotated[bool | None, _flag("Limits", "Neither reuse nor keep the beats of a video.", usual=True)]
    progress: Annotated[bool | None, _flag(None, "Show a progress bar.")]


OPTIONS: dict[str, Declared] = {name: hint.__metadata__[0] for name, hint in RenderOptions.__annotations__.items()}
