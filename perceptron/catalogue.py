"""Every scene, declared once. The command line, the checks and the help all read this table."""

from typing import NamedTuple


class Scene(NamedTuple):
    """A scene's shots come from `shots(stage, budget)` in the module of its name in perceptron/storyboards.

    `options` are those that mean something only in some scenes. `runs` is how many seeds it trains by default.
    `spare` lists the chapters that a short film goes without, least important first. A `sheet` is pages, not a film.
    One that is meant for printing gives its `paper`, in points. One that `lifts` may give the points a third input.
    A `taught` scene's slides have headings and fuller tables.
    """

    shows: str
    options: tuple[str, ...] = ()
    layouts: tuple[str, ...] = ("wide", "square", "tall", "plane")
    runs: int = 0
    races: bool = False
    lifts: bool = False
    textbook: bool = False
    sheet: bool = False
    taught: bool = False
    paper: tuple[float, float] | None = None
    spare: tuple[str, ...] = ()
    module: str | None = None


SCENES = {
    "training": Scene("the run, step by step", options=("steps", "at")),
    "explainer": Scene(
        "the whole lesson, in about three and a half minutes",
        options=("new", "runs"),
        runs=100,
        spare=("many-lines", "vertical", "summary", "classify", "sign-flip", "line", "neuron", "data"),
    ),
    "data": Scene("objects becoming points"),
    "neuron": Scene("one point's numbers passing through the neuron"),
    "line": Scene("the sum as a tilted sheet, and the line where it meets the floor"),
    "sign-flip": Scene("why w and −w are one line with its sides swapped"),
    "vertical": Scene("what happens to the slope as the line stands up"),
    "classify": Scene("new points taking a class", options=("new",)),
    "many-lines": Scene("the different lines that other seeds end on", options=("runs",), runs=100),
    "summary": Scene("what was learned, and what one neuron cannot learn"),
    "lecture": Scene(
        "the textbook's lecture on the perceptron",
        textbook=True,
        lifts=True,
        taught=True,
        spare=("bound", "line", "data", "neuron", "margin", "lift", "loss", "vector", "table"),
    ),
    "vector": Scene("the weights as an arrow, and an update as arrows head to tail", textbook=True),
    "margin": Scene("the widest band between the classes, and why the perceptron must stop", textbook=True),
    "lift": Scene("a third input, which lets one neuron separate what no line does", textbook=True, lifts=True),
    "loss": Scene("what Adaline's or logistic regression's loss measures"),
    "worksheet": Scene(
        "an exercise on the first steps, with its answers",
        options=("steps",),
        layouts=("wide",),
        textbook=True,
        sheet=True,
        paper=(595.28, 841.89),
    ),
    "landscape": Scene("the run as a path over the map of all lines", options=("steps", "at"), layouts=("wide",)),
    "compare": Scene(
        "two to four runs racing",
        options=("steps", "at", "runs", "names"),
        layouts=("wide", "square", "tall"),
        runs=200,
        races=True,
    ),
    "storyboard": Scene(
        "the run's key moments on one sheet", options=("steps", "at"), layouts=("wide",), sheet=True, module="panels"
    ),
}
