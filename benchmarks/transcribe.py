"""Check a narrated English film against its subtitles, by listening to it with Whisper.

    python benchmarks/transcribe.py film.mp4 film.srt

It needs av, torch and transformers, and nothing of this package. The exit status is 1 if a target is missed.
"""

import argparse
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from numpy.typing import NDArray

RATE = 16_000
LEAST_SHARE, WORST_GAP = 0.9, 0.1
# A sentence that starts early must be caught too. The beat before ends on a longer silence than this.
LOOK_BACK = 0.25
AUDIBLE = 0.02
# Written apart from the product's own rules, so that a mistake in those shows up here.
SYMBOLS = {"−": " minus ", "+": " plus ", "=": " equals ", "≈": " equals about ", "’": "'", "(": " ", ")": " "}

Samples = NDArray[np.float32]


class Cue(NamedTuple):
    start: float
    end: float
    text: str


def cues(path: Path) -> Iterator[Cue]:
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        _, times, *lines = block.splitlines()
        start, end = (int(h) * 3600 + int(m) * 60 + int(s) + int(ms) / 1000 for h, m, s, ms in _clocks(times))
        yield Cue(start, end, " ".join(lines))


def _clocks(line: str) -> list[tuple[str, str, str, str]]:
    return re.findall(r"(\d+):(\d+):(\d+),(\d+)", line)


def sound(path: Path) -> Samples:
    """The decoded sound, placed by its timestamps as a player would place it."""
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(str(path)) as film:
        frames = [part for frame in film.decode(audio=0) for part in resampler.resample(frame)]
    samples = np.concatenate([frame.to_ndarray()[0] for frame in frames]).astype(np.float32)
    delay = round(frames[0].time * RATE)
    return np.pad(samples, (max(delay, 0), 0))[max(-delay, 0) :]


def gap(samples: Samples, cue: Cue) -> float | None:
    """Seconds from the beat's start to its first sound; None for a silent beat."""
    first, last = (max(0, round((time - LOOK_BACK) * RATE)) for time in (cue.start, cue.end))
    audible = np.flatnonzero(np.abs(samples[first:last]) > AUDIBLE)
    return float(first + audible[0]) / RATE - cue.start if len(audible) else None


def words(text: str, normalise: Callable[[str], str]) -> list[str]:
    return normalise(unicodedata.normalize("NFKC", text).translate(str.maketrans(SYMBOLS))).split()


def words_back(samples: Samples, spoken: list[Cue], model: str) -> tuple[int, int]:
    """How many of the captions' words Whisper hears, in order, and how many there are."""
    from transformers import pipeline

    whisper = pipeline("automatic-speech-recognition", model=model)
    found = total = 0
    for cue in spoken:
        clip = samples[round(cue.start * RATE) : round(cue.end * RATE)]
        heard = whisper(clip, generate_kwargs={"language": "en", "num_beams": 1})["text"]
        wanted, got = (words(text, whisper.tokenizer.normalize) for text in (cue.text, heard))
        same = sum(block.size for block in SequenceMatcher(None, wanted, got, autojunk=False).get_matching_blocks())
        if same < len(wanted):
            print(f"{cue.start:6.1f} s  caption: {cue.text}\n          heard:   {heard.strip()}")
        found, total = found + same, total + len(wanted)
    return found, total


def main() -> int:
    parser = argparse.ArgumentParser(description="Check a narrated English film against its subtitles.")
    parser.add_argument("film", type=Path)
    parser.add_argument("subtitles", type=Path)
    parser.add_argument("--model", default="openai/whisper-base")
    options = parser.parse_args()
    samples = sound(options.film)
    gaps = {cue: gap(samples, cue) for cue in cues(options.subtitles)}
    spoken = {cue: abs(seconds) for cue, seconds in gaps.items() if seconds is not None}
    if not spoken:
        parser.exit(1, f"{options.film} is silent under every caption. Render it with --narrate.\n")
    found, total = words_back(samples, list(spoken), options.model)
    # Subtitles do not say which beats are fast-forwarded, so a reader must see that no other is listed.
    for text, count in Counter(cue.text for cue in gaps if cue not in spoken).items():
        print(f"silent × {count}: {text}")
    print(f"words back: {found} of {total}, {found / total:.1%} (target {LEAST_SHARE:.0%})")
    print(f"worst gap in {len(spoken)} spoken beats: {max(spoken.values()):.3f} s (target {WORST_GAP} s)")
    return int(found / total < LEAST_SHARE or max(spoken.values()) > WORST_GAP)


if __name__ == "__main__":
    raise SystemExit(main())
