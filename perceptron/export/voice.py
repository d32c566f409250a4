"""Captions spoken by Piper, and cached by sentence and voice."""

import atexit
import os
import shutil
import tempfile
import wave
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from hashlib import file_digest, sha256
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from platformdirs import user_cache_path

from perceptron.export.clips import Samples
from perceptron.export.voice_files import voice_files
from perceptron.files import replacing
from perceptron.messages import InputError, note
from perceptron.stage.timeline import Timeline
from perceptron.story.words import Words

if TYPE_CHECKING:
    from piper import PiperVoice

# Raise this when the same sentence would sound different, so that older clips are not reused.
_CACHE_VERSION = 1
_BETWEEN_SENTENCES = 0.25
# Sound starts at this share of the peak. The margins keep a soft first consonant and the last one's decay.
_AUDIBLE, _LEAD, _TAIL = 0.02, 0.02, 0.08


def narrated(
    timeline: Timeline, words: Words, voice: str | None, advance: Callable[[], None] = lambda: None
) -> Timeline:
    """Give a clip to each beat that should be spoken. `advance` is called for every beat, spoken or not."""
    if not (find_spec("piper") and find_spec("huggingface_hub")):
        raise InputError('Narration needs the voice extra: pip install "piper-tts>=1.8,<2" "huggingface-hub>=1,<3"')
    speaker = _Speaker(voice or words.table["speech"]["voice"], words.language)
    beats = []
    for beat in timeline.beats:
        spoken = beat.caption and not beat.quick and not beat.audio
        beats.append(replace(beat, audio=speaker.clip(words.spoken(beat.caption))) if spoken else beat)
        advance()
    return Timeline(tuple(beats))


class _Speaker:
    def __init__(self, voice: str, language: str) -> None:
        self._voice, self._language = voice, language
        self._model, self._settings = voice_files(voice)

    def clip(self, sentence: str) -> Path | None:
        """None when there is nothing to say, as for a caption of dots."""
        name = sha256(f"{_CACHE_VERSION} {self._identity} {sentence}".encode()).hexdigest()[:32] + ".wav"
        path = user_cache_path("manim-perceptron", appauthor=False) / "speech" / name
        if os.access(path, os.R_OK):
            return path
        if not any(map(str.isalnum, sentence)) or not len(samples := self._speech(sentence)):
            return None
        try:
            return _saved(path, samples, self._piper.config.sample_rate)
        except OSError:
            return _saved(_spare_folder() / name, samples, self._piper.config.sample_rate)

    @cached_property
    def _identity(self) -> str:
        """By content, because a local voice may be trained further under the same name."""
        try:
            with self._model.open("rb") as model, self._settings.open("rb") as settings:
                return "".join(file_digest(file, "sha256").hexdigest() for file in (model, settings))
        except OSError as error:
            raise InputError(f"{error.filename}: cannot read the voice: {error.strerror}.") from None

    @cached_property
    def _piper(self) -> "PiperVoice":
        # Piper's runtime would otherwise report its use to its maker.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        from piper import PiperVoice

        try:
            piper = PiperVoice.load(self._model, self._settings)
        except Exception:  # The runtime's errors share no narrower class.
            raise InputError(
                f"--voice {self._voice}: {self._model} and its .json are damaged, or are not a Piper voice. "
                "Delete them and download the voice again."
            ) from None
        if (own := piper.config.espeak_voice.split("-")[0]) != self._language:
            note(f"The voice {self._voice} speaks {own}, and the captions are in {self._language}.")
        return piper

    def _speech(self, sentence: str) -> Samples:
        from piper import SynthesisConfig

        rate = self._piper.config.sample_rate
        pause = np.zeros(round(_BETWEEN_SENTENCES * rate), np.float32)
        # Piper's noise cannot be seeded, so only without it does a sentence sound the same each time.
        steady = SynthesisConfig(noise_scale=0, noise_w_scale=0)
        # Piper reads what stands in double brackets as phonemes.
        chunks = self._piper.synthesize(sentence.replace("[", " ").replace("]", " "), steady)
        parts = [part for chunk in chunks for part in (pause, _trimmed(chunk.audio_float_array, rate))]
        return np.concatenate(parts[1:]) if parts else pause[:0]


def _trimmed(samples: Samples, rate: int) -> Samples:
    audible = np.flatnonzero(np.abs(samples) >= _AUDIBLE * np.abs(samples).max())
    return samples[max(0, audible[0] - round(_LEAD * rate)) : audible[-1] + round(_TAIL * rate)]


def _saved(path: Path, samples: Samples, rate: int) -> Path:
    with replacing(path) as draft, draft.open("wb") as file, wave.open(file, "wb") as clip:
        clip.setparams((1, 2, rate, len(samples), "NONE", ""))
        clip.writeframes((samples * 32767).round().astype(np.int16).tobytes())
    return path


@cache
def _spare_folder() -> Path:
    """Where clips go, until the program ends, when the cache cannot be written."""
    folder = tempfile.mkdtemp(prefix="perceptron-speech-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
