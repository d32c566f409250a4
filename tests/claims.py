"""Checks a film's captions against its run and its pictures.

Each file claims_NAME.py here has `CLAIMS`: for each of its sentences' keys, a test of an `Evidence`, or None if the
sentence claims nothing. Once a section of the language files has one claim, every key in it needs one.
"""

from functools import cache
from importlib import import_module
from pathlib import Path

from evidence import Evidence


@cache
def all_claims():
    found = {}
    for path in sorted(Path(__file__).parent.glob("claims_*.py")):
        found |= import_module(path.stem).CLAIMS
    return found


def check(stage, start, end, phrase, where=""):
    assert phrase.key in all_claims(), f"{phrase.key} has no claim in any tests/claims_*.py"
    claim = all_claims()[phrase.key]
    assert claim is None or claim(Evidence(stage, start, end, phrase)), f"{where}, {phrase.key}: {phrase.text}"
    return phrase.key


def checked(film):
    """The keys of the film's phrases, each of which has been found true."""
    beats = film.timeline.beats
    return [check(film.stage, beat.start, beat.end, phrase, beat.name) for beat in beats for phrase in beat.said]
