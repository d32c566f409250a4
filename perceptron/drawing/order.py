"""From traces and an author's choices to a film that is ready to draw. Nothing here imports Manim."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from msgspec.structs import replace as with_fields

from perceptron.drawing.layout import Layout, Size, is_legible, make_layout, nearest_shape
from perceptron.drawing.options import WIDE_ONLY, Choices
from perceptron.drawing.theme import Theme
from perceptron.learning.series import require_runs
from perceptron.learning.trainer import run
from perceptron.learning.training import train
from perceptron.messages import InputError, counted
from perceptron.story.brief import Brief
from perceptron.story.plan import Pace, plan
from perceptron.story.script import read_script
from perceptron.story.timeline import Story
from perceptron.story.words import WEIGHT_NAMES, Words
from perceptron.trace.model import Trace

_MOST_RACERS = 4


@dataclass(frozen=True)
class Film:
    """All that a scene needs, settled before anything is drawn."""

    brief: Brief
    story: Story
    theme: Theme
    layout: Layout
    title: str | None = None


class Order:
    """What an author asked for. Each output gets its own film from it, and they share what is slow to find."""

    def __init__(self, traces: Sequence[Trace], choices: Choices) -> None:
        self.choices = choices
        self.script = read_script(choices.script) if choices.script else None
        words = Words(choices.lang, self.script.weights if self.script else WEIGHT_NAMES)
        cast = _cast(tuple(traces) or (train(),), choices)
        self.brief = Brief(cast, words, _steps(cast, choices), choices.at is not None, choices.new, choices.runs)
        self.story = cache(self._story)

    def _story(self, pace: Pace) -> Story:
        choices = self.choices
        story = plan(self.brief, choices.scene, replace(pace, speed=choices.speed or 1, duration=choices.duration))
        return self.script.apply(story, self.brief) if self.script else story

    def layout_name(self, size: Size) -> str:
        if self.choices.layout or not {*WIDE_ONLY, "storyboard"}.isdisjoint(self.choices.scene):
            return self.choices.layout or "wide"
        # A small picture gets a simpler layout, not smaller type.
        return shape if is_legible(shape := nearest_shape(size), size) else "plane"

    def film(self, story: Story, size: Size) -> Film:
        choices = self.choices
        sheet = choices.scene == ("storyboard",)
        name = self.layout_name(size)
        layout = make_layout(name, size, captions=choices.captions, titled=bool(choices.title), sheet=sheet)
        return Film(self.brief, story, choices.theme, layout, choices.title)

    def require_glyphs(self, story: Story) -> None:
        from perceptron.drawing.typeset import require_glyphs

        brief = self.brief
        names = {
            "--title": [self.choices.title or ""],
            "a class's name": brief.classes,
            "a column's name": brief.features,
        }
        reworded = [beat.caption for beat in story.beats if not beat.said]
        for place, texts in {**names, "the script": [*brief.words.weights, *reworded]}.items():
            require_glyphs("".join(texts), place)


def _cast(traces: tuple[Trace, ...], choices: Choices) -> tuple[Trace, ...]:
    """The runs to show."""
    if "compare" not in choices.scene and len(traces) > 1:
        raise InputError(f"This scene shows one run, not {len(traces)}. To race them, add --scene compare.")
    if "compare" in choices.scene:
        traces = _rivals(traces[0]) if len(traces) == 1 else traces
        if len(traces) > _MOST_RACERS:
            raise InputError(f"The compare scene has room for {_MOST_RACERS} runs, not {len(traces)}.")
        for number, other in enumerate(traces[1:], 2):
            if (other.dataset.points, other.dataset.labels) != (traces[0].dataset.points, traces[0].dataset.labels):
                raise InputError(
                    f"Run {number} was trained on different data from run 1, so their errors cannot be compared. "
                    "Train them all on the same table, with the same --x, --y and --classes."
                )
    for trace in traces:
        if trace.settings and choices.runs:
            require_runs(len(trace.dataset.points), trace.settings.max_steps, choices.runs)
    return traces


def _rivals(trace: Trace) -> tuple[Trace, ...]:
    """The same training without flips and with them. A side that `trace` already is, is not trained again."""
    if not (own := trace.settings):
        raise InputError("A recorded loop cannot be run again with other settings. Give two to four traces to compare.")
    sides = (with_fields(own, flip="never"), with_fields(own, flip="worse"))
    return tuple(trace if side == own else run(trace.dataset, side, trace.scaling, trace.judge) for side in sides)


def _steps(traces: Sequence[Trace], choices: Choices) -> tuple[int, int] | None:
    length = max(len(trace.steps) for trace in traces)
    if choices.at is not None:
        option, first, last = f"--at {choices.at}", max(1, choices.at), choices.at
    elif choices.steps:
        first, last = choices.steps[0], choices.steps[1] or max(length, choices.steps[0])
        option = f"--steps {first}:{last}"
    else:
        return None
    if last > length:
        raise InputError(f"{option} is past the end: the run has {counted(length, 'step')}.")
    return first, last
