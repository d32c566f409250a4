"""A film's beats as a file that the author edits, and the edits applied to a timeline."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from perceptron.catalogue import SCENES
from perceptron.files import PathLike, located, read_toml
from perceptron.film.plan import Pace, plan
from perceptron.film.script_edits import Edit, nearest, parse
from perceptron.film.script_writer import run_mark
from perceptron.limits import require_film_length
from perceptron.messages import InputError, note
from perceptron.stage.stage import Stage
from perceptron.stage.timeline import Beat, Timeline, reading_time
from perceptron.story.formula import readable
from perceptron.story.symbols import Symbols, as_symbol

_CARRY_OVER = (
    "Many beats of version 0.1.0 are gone: to carry a script over, copy each caption, seconds, skip or audio that "
    "you changed to the beat in new.toml that shows the same."
)


@dataclass(frozen=True)
class Script:
    """Only what the author changed. Plan the film with `weights`, so that the captions use those names too."""

    path: Path
    run: str | None
    weights: tuple[str, str, str] | None
    edits: dict[str, Edit]
    is_old: bool

    @property
    def inputs(self) -> tuple[Path, ...]:
        return (self.path, *(edit.audio for edit in self.edits.values() if edit.audio))

    def apply(self, timeline: Timeline, stage: Stage) -> Timeline:
        try:
            self._require_run(stage)
            self._require_beats(timeline, stage)
            # A still is asked for by its step, so leaving a beat out would show another state.
            skipped = {name for name, edit in self.edits.items() if edit.skip and not stage.facts.at}
            kept = [beat for beat in timeline.beats if beat.name not in skipped]
            if not kept:
                raise InputError("every beat of this film is left out. Remove skip = true from at least one.")
            edited = Timeline(tuple(_edited(beat, self.edits.get(beat.name, Edit())) for beat in kept))
            require_film_length(edited.seconds, "Shorten some beats.")
            return edited
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from None

    def _require_run(self, stage: Stage) -> None:
        if self.run is not None and self.run != (mark := run_mark(stage)):
            raise InputError(
                f"this script was made for another run ({self.run}, and this one is {mark}). Use the same data and "
                'training options as then, write a new script, or delete its "run" line to apply it anyway.'
            )

    def require_free_symbols(self, symbols: Symbols, features: Sequence[str]) -> None:
        """A film's other letters give way to the author's names. These cannot."""
        meanings = {as_symbol(name) or name: f'the column "{name}", which --axis-names renames' for name in features}
        meanings["Q"] = "the number of mistakes"
        if symbols.textbook:
            meanings["y"] = "the label"
        meanings |= dict.fromkeys((symbols.z0, symbols.z1), "a standardised input")
        for name in self.weights or ():
            if name in meanings:
                raise InputError(f'{self.path}: "{name}" cannot name a weight, since it is {meanings[name]}.')

    def _require_beats(self, timeline: Timeline, stage: Stage) -> None:
        names = [beat.name for beat in timeline.beats]
        absent = [name for name in self.edits if name not in names]
        if unknown := [name for name in absent if not self._is_elsewhere(name, timeline, stage)]:
            quoted = " or ".join(f'"{name}"' for name in unknown)
            guess = "" if self.edits[unknown[0]].written else nearest(unknown[0], names)
            raise InputError(
                f"there is no beat named {quoted}.{guess} To list the beats, write a script with -o new.toml and the "
                f"same --scene. {_CARRY_OVER}"
            )
        if absent and not stage.facts.at:
            advice = f" To list its beats, write a script with -o new.toml. {_CARRY_OVER}" if self.is_old else ""
            note(f"{self.path}: this film goes without {', '.join(absent)}, so the changes there are not used.{advice}")
        if self.is_old and (applied := [name for name in self.edits if name in names]):
            note(
                f"{self.path} was written by version 0.1.0, and the films have been shot again since. "
                f"See that your changes still suit the picture in {', '.join(applied)}."
            )

    def _is_elsewhere(self, name: str, timeline: Timeline, stage: Stage) -> bool:
        """Another scene, pace or format tells the same run in other beats, so a real beat may be absent here."""
        # Which steps get beats of their own depends on the pace.
        if self.edits[name].written and (not self.is_old or re.search(r"\.steps?-[0-9]", name)):
            return True
        chapter, _, idea = name.partition(".")
        if all(beat.chapter != chapter for beat in timeline.beats):
            return bool(idea) and chapter in stage.words.table["chapter"]
        lessons = [scene for scene, declared in SCENES.items() if declared.spare]
        return any(name in _names_in(scene, stage) for scene in (chapter, *lessons) if scene in SCENES)


def read_script(path: PathLike) -> Script:
    path = located(path)
    table = read_toml(path)
    try:
        return Script(path, *parse(table, path.parent))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _edited(beat: Beat, edit: Edit) -> Beat:
    if edit.caption is not None and edit.caption != beat.caption:
        beat = replace(beat, caption=readable(edit.caption), authored=edit.caption, said=())
        if edit.seconds is None and beat.seconds - beat.think < reading_time(beat.caption):
            beat = beat.saying_for(reading_time(beat.caption))
    if edit.seconds is not None:
        beat = _timed(beat, edit.seconds)
    return replace(beat, audio=edit.audio) if edit.audio else beat


def _timed(beat: Beat, seconds: float) -> Beat:
    least = round(beat.least, 2)
    if seconds < least:
        raise InputError(
            f'beat "{beat.name}" cannot be {seconds:g} s long without flashing. '
            f"Give it at least {least:g} s, or leave it out with skip = true."
        )
    if seconds < beat.reading_floor:
        note(f'Beat "{beat.name}" lasts {seconds:g} s, and its caption takes {beat.reading_floor:.1f} s to read.')
    return beat.lasting(seconds)


def _names_in(scene: str, stage: Stage) -> list[str]:
    """The beats of a scene, told whole at the usual pace."""
    whole = replace(stage, facts=replace(stage.facts, steps=None, at=()), cuts=False)
    try:
        return [beat.name for beat in plan(whole, [scene], Pace()).beats]
    except InputError:
        return []
