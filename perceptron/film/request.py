"""What an author asked for. Each output gets its own film from it, and they share what is slow to find."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from perceptron.catalogue import SCENES
from perceptron.drawing.layout import Size, is_legible, make_layout, nearest_shape
from perceptron.drawing.typeset import require_glyphs
from perceptron.film.film import Film
from perceptron.film.options import Options
from perceptron.film.plan import Pace, plan
from perceptron.film.runs import lift_and_run, other_seeds, runs_to_show
from perceptron.film.script import read_script
from perceptron.messages import InputError, counted
from perceptron.stage.stage import Stage
from perceptron.story.facts import Facts
from perceptron.story.symbols import symbols_for
from perceptron.story.view import View
from perceptron.story.words import Words
from perceptron.trace.model import Trace
from perceptron.trace.report import notation_of


class RenderRequest:
    def __init__(self, traces: Sequence[Trace], options: Options) -> None:
        self.options = options
        self.script = read_script(options.script) if options.script else None
        runs = runs_to_show(traces, options)
        notation = notation_of(runs[0], options.notation or ("textbook" if options.implies_textbook else None))
        symbols = symbols_for(notation, runs[0].dataset.features, self.script.weights if self.script else None)
        if self.script:
            self.script.require_free_symbols(symbols, runs[0].dataset.features)
        lift, lifted_run = lift_and_run(runs[0], options)
        self.facts = Facts(
            traces=runs,
            words=Words(options.lang, symbols),
            view=View(runs, options.new, options.view),
            steps=_steps(runs, options),
            at=options.at,
            new=options.new,
            series=other_seeds(runs, options),
            names=options.names,
            lift=lift,
            lifted_run=lifted_run,
        )
        self.film = cache(self._film)

    @property
    def is_sheet(self) -> bool:
        return SCENES[self.options.scene[0]].sheet

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that the theme and the script name. An output must not replace them."""
        return (*self.options.theme.files, *(self.script.inputs if self.script else ()))

    def layout_name(self, size: Size) -> str:
        if self.options.layout:
            return self.options.layout
        shape = nearest_shape(size)
        # A small picture gets a simpler layout, not smaller type.
        wanted = [shape] if is_legible(shape, size) else ["plane", shape]
        return next((name for name in wanted if all(name in SCENES[s].layouts for s in self.options.scene)), "wide")

    def stage(self, size: Size, cuts: bool = False) -> Stage:
        options = self.options
        has_logo = options.theme.logo is not None
        name = self.layout_name(size)
        layout = make_layout(name, size, captions=options.captions, logo=has_logo, sheet=self.is_sheet)
        self._require_glyphs()
        return Stage(self.facts, options.theme, layout, options.title, cuts)

    def _film(self, size: Size, pace: Pace) -> Film:
        """Its timing does not depend on the size, so subtitles fit a film of any layout."""
        options, stage = self.options, replace(self.stage(size, pace.cuts), deck=pace.deck)
        timeline = plan(stage, options.scene, pace, options.speed or 1, options.duration)
        return Film(stage, self.script.apply(timeline, stage) if self.script else timeline)

    def _require_glyphs(self) -> None:
        facts = self.facts
        captions = [edit.caption or "" for edit in self.script.edits.values()] if self.script else []
        texts = {
            "--title": [self.options.title or ""],
            "a class's name": facts.classes,
            "a column's name": facts.features,
            "a run's name": [*facts.names, *(trace.name or "" for trace in facts.traces)],
            "the script": [*facts.words.weights, *captions] if self.script else [],
        }
        for place, some in texts.items():
            require_glyphs("".join(some), place, self.options.theme.font)


def _steps(traces: Sequence[Trace], options: Options) -> tuple[int, int] | None:
    length = max(len(trace.steps) for trace in traces)
    if options.at:
        last = max(options.at)
        asked, first = f"--at {last}", max(1, min(options.at))
    elif options.steps:
        first, last = options.steps[0], options.steps[1] or max(length, options.steps[0])
        asked = f"--steps {first}:{last}"
    else:
        return None
    if last > length:
        raise InputError(f"{asked} is past the end: the run has {counted(length, 'step')}.")
    return first, last
