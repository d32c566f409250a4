"""A story's beats as a file that the author edits, and the edits applied to a story."""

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


@dataclass(frozen=True)
class Script:
    """Only what the author changed. Plan the story with `weights`, so that the captions use those names too."""

    path: Path
    run: str | None
    weights: tuple[str, str, str] | None
    edits: dict[str, Edit]

    @property
    def inputs(self) -> tuple[Path, ...]:
        return (self.path, *(edit.audio for edit in self.edits.values() if edit.audio))

    def apply(self, timeline: Timeline, stage: Stage) -> Timeline:
        try:
            self._require_run(stage)
            self._require_beats(timeline, stage)
            # A still is asked for by its step, so leaving a beat out would show another state.
            skipped = {name for name, edit in self.edits.items() if edit.skip and not stage.facts.at}
            kept = [one for one in timeline.beats if one.name not in skipped]
            if not kept:
                raise InputError("every beat of this film is left out. Remove skip = true from at least one.")
            edited = Timeline(tuple(_edited(one, self.edits.get(one.name, Edit())) for one in kept))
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

    def _require_beats(self, timeline: Timeline, stage: Stage) -> None:
        """Another scene, pace or format tells the same run in other beats, so a real beat may be absent here."""
        names = [one.name for one in timeline.beats]
        absent = [name for name in self.edits if name not in names]
        for name in absent:
            if not self.edits[name].written and name not in (others := _chapter_names(name, stage)):
                raise InputError(
                    f'there is no beat named "{name}".{nearest(name, names + others)} '
                    "To list the beats, write a script with -o script.toml."
                )
        if absent and not stage.facts.at:
            note(f"{self.path}: this film goes without {', '.join(absent)}, so the changes there are not used.")


def read_script(path: PathLike) -> Script:
    path = located(path)
    table = read_toml(path)
    try:
        return Script(path, *parse(table, path.parent))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _edited(one: Beat, edit: Edit) -> Beat:
    if edit.caption is not None and edit.caption != one.caption:
        one = replace(one, caption=edit.caption, said=())
        if edit.seconds is None:
            one = one.saying_for(reading_time(one.caption))
    if edit.seconds is not None:
        one = _timed(one, edit.seconds)
    return replace(one, audio=edit.audio) if edit.audio else one


def _timed(one: Beat, seconds: float) -> Beat:
    least = round(one.least, 2)
    if seconds < least:
        raise InputError(
            f'beat "{one.name}" cannot be {seconds:g} s long without flashing. '
            f"Give it at least {least:g} s, or leave it out with skip = true."
        )
    if seconds < one.reading_floor:
        note(f'Beat "{one.name}" lasts {seconds:g} s, and its caption takes {one.reading_floor:.1f} s to read.')
    return one.lasting(seconds)


def _chapter_names(name: str, stage: Stage) -> list[str]:
    """The beats of this name's chapter, told whole at the usual pace."""
    chapter = name.partition(".")[0]
    if chapter not in SCENES:
        return []
    try:
        return [
            one.name
            for one in plan(replace(stage, facts=replace(stage.facts, steps=None, at=())), [chapter], Pace()).beats
        ]
    except InputError:
        return []
