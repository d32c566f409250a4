import re
import shlex
import sys
import tomllib
import wave
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from films import held

from perceptron import InputError
from perceptron.export import voice
from perceptron.export.voice import narrated
from perceptron.export.voice_files import voice_files
from perceptron.stage.timeline import Timeline
from perceptron.story.language_files import languages
from perceptron.story.words import Words

VOICE = "en_US-ljspeech-medium"
SPOKEN = held(caption="w₁ is −0.4.")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(voice, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


def refuse(*_, **__):
    raise AssertionError("the cache should have made this needless")


@pytest.mark.parametrize(
    ("language", "caption", "said"),
    [
        ("en", "w₁ goes down by 0.25.", "w 1 goes down by 0 point 2 5."),
        ("en", "At (−3.3, 1,200) the sum is +1: “A”.", "At minus 3 point 3, 1200, the sum is plus 1: eigh."),
        ("en", "y = kx + b", "y equals k x plus b"),
        ("en", "x ≈ 2.2×10⁻⁶", "x equals about 2 point 2 times ten to the minus 6"),
        ("en", "A flip. Run A has w₁₂·x < 0.", "A flip. Run eigh has w 12 times x is less than 0."),
        ("en", "So k ≤ (R/γ)².", "So k is at most (R over gamma), all squared."),
        ("en", "‖w‖ ≤ ηR√k", "the length of w is at most eta R times the square root of k"),
        ("en", "x₂ = mx₁ + c, and/or η²R²", "x 2 equals m x 1 plus c, and/or eta squared R squared"),
        (
            "en",
            "It is ≈0.5, or 3×10², at steps 2–5.",
            "It is about 0 point 5, or 3 times ten to the 2, at steps 2 to 5.",
        ),
        ("en", "wₜ₊₁ ← wₜ + ηyx", "w t plus 1 becomes w t plus eta y x"),
        ("ru", "k ≤ (R/γ)²", "ка не больше эр делить на гамма, всё в квадрате"),
        ("ru", "‖w‖ ≤ ηR√k", "длина дубль-вэ не больше эта эр на корень из ка"),
        ("ru", "x₂ = mx₁ + c", "икс 2 равно эм икс 1 плюс цэ"),
        ("ru", "Q ≥ 0, шагов 12\u00a0000", "ку не меньше нуля, шагов 12000"),
        ("ru", "w₁ = −0,25", "дубль-вэ 1 равно минус 0 целых 25 сотых"),
        ("ru", "(21,02; 11,1)", "20 одна целая две сотых; 11 целых одна десятая"),
        ("ru", "Сумма меньше 0.", "Сумма меньше нуля."),
    ],
)
def test_symbols_are_said_as_a_teacher_says_them(language, caption, said):
    assert Words(language).spoken(caption) == said


@pytest.mark.parametrize("language", languages())
def test_no_symbol_of_any_caption_reaches_the_voice(language):
    words = Words(language)
    sections = [texts for name, texts in words.table.items() if name not in ("speech", "nouns", "label", "player")]
    templates = " ".join(re.sub(r"\{.*?\}", "1", text) for texts in sections for text in texts.values())
    said = words.spoken(f"{templates} η γ σ √2 ‖w‖ x₁ x² ≤ ≥ ≠ ≈ ← ŷ")
    assert set(re.findall(r"[α-ω√‖₀-₉²³≤≥≠≈←→ŷ·×=+−<>]", said)) == set()


def test_real_speech_is_prompt_cached_and_repeatable(cache, monkeypatch):
    others = (
        replace(SPOKEN, quick=True),
        replace(SPOKEN, caption=""),
        replace(SPOKEN, caption="…"),
        replace(SPOKEN, audio=Path("own.wav")),
    )
    timeline, ticks = Timeline((SPOKEN, *others)), []
    told = narrated(timeline, Words("en"), None, lambda: ticks.append(1))
    path = told.beats[0].audio
    assert (told.beats[1:], len(ticks), list(cache.rglob("*.*"))) == (others, 5, [path])
    with wave.open(str(path)) as clip:
        rate, samples = clip.getframerate(), np.frombuffer(clip.readframes(clip.getnframes()), np.int16)
    assert 1.5 < len(samples) / rate < 5
    assert np.argmax(np.abs(samples) > 1000) / rate < 0.06

    with monkeypatch.context() as patch:
        patch.setattr("huggingface_hub.hf_hub_download", refuse)
        patch.setattr("piper.PiperVoice.load", refuse)
        assert narrated(timeline, Words("en"), VOICE) == told

    # No folder can be made inside a file, whoever runs the tests.
    monkeypatch.setattr(voice, "user_cache_path", lambda *_, **__: path)
    again = narrated(timeline, Words("en"), str(voice_files(VOICE)[0])).beats[0].audio
    assert again != path
    assert again.read_bytes() == path.read_bytes()


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "piper", None)
    with pytest.raises(InputError) as refusal:
        narrated(Timeline((SPOKEN,)), Words("en"), None)
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
    assert shlex.split(str(refusal.value).split("pip install")[1]) == project["optional-dependencies"]["voice"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("alice", f"not a voice's name.* {VOICE}"),
        ("gone.onnx", r"no file gone\.onnx\."),
        ("alone.onnx", r"no file alone\.onnx\.json"),
        ("bad.onnx", "not a Piper voice"),
    ],
)
def test_a_bad_voice_is_explained(tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(tmp_path)
    for file in ("alone.onnx", "bad.onnx", "bad.onnx.json"):
        Path(file).write_text("{}")
    with pytest.raises(InputError, match=message):
        narrated(Timeline((SPOKEN,)), Words("en"), name)
