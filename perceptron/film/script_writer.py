"""Writing a script, with the marks that later tell what its author changed."""

from hashlib import sha256
from pathlib import Path

import msgspec
import tomli_w

from perceptron.files import read_bytes
from perceptron.messages import InputError
from perceptron.stage.stage import Stage
from perceptron.stage.timeline import Beat, Timeline

_HOW_TO = """\
# The film's beats, in order. Edit them, then render with --script and this file's name.
#
#   caption = "..."       other words, or "" for none; the beat is held long enough to read them
#   caption = 'So $$w_1 x_1 + b >= 0$$.'   a formula goes between double dollars
#   seconds = 4.5         another length
#   skip = true           leave the beat out
#   audio = "intro.wav"   your own voice (WAV, MP3 or M4A, relative to this file); the beat waits for it
#   weights = ["w1", "w2", "b"]   other names for the weights, in the picture and in unedited captions
#
# Only your changes count: a beat that you delete from this file, or move, plays as it did.
# Leave "run", "name" and "mark" as they are. They tell your changes from the original.

"""
_SEAL = "\n# While this file is unedited, a new script may replace it. Checksum: "
_MAX_BYTES = 100_000_000


def script_text(timeline: Timeline, stage: Stage) -> str:
    weights = ", ".join(msgspec.json.encode(name).decode() for name in stage.words.weights)
    head = f'{_HOW_TO}run = "{run_mark(stage)}"\nweights = [{weights}]\nmark = "{mark(stage.words.weights)}"\n'
    return _sealed(head + "".join(f"\n[[beat]]\n{_beat_text(beat)}" for beat in timeline.beats))


def require_unedited(path: Path) -> None:
    """Refuse to replace any file but a script that is still as it was written."""
    if not path.exists():
        return
    # Git and some editors change line endings, which is no edit.
    text = read_bytes(path, _MAX_BYTES).decode("utf-8-sig", "replace").replace("\r\n", "\n")
    if text != _sealed(text.rpartition(_SEAL)[0]):
        raise InputError(
            f"{path} has been edited, or is not a script, so it is not replaced. "
            "Give the new script another name, or delete this file first."
        )


def run_mark(stage: Stage) -> str:
    """Names are left out, so that a script outlives a change of --class-names."""
    runs = [(trace.dataset.points, trace.dataset.labels, trace.start, trace.steps) for trace in stage.facts.traces]
    return mark(runs, digits=12)


def mark(value: object, digits: int = 6) -> str:
    return sha256(msgspec.json.encode(value)).hexdigest()[:digits]


def _beat_text(beat: Beat) -> str:
    fields = {"name": beat.name, "caption": beat.caption, "seconds": round(float(beat.seconds), 2)}
    return tomli_w.dumps(fields | {"mark": "-".join(map(mark, fields.values()))})


def _sealed(body: str) -> str:
    return f"{body}{_SEAL}{mark(body, digits=12)}\n"
