"""A cached render is byte for byte a cold one, and nothing that happens to the cache can spoil a render."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import matplotlib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from perceptron import render, train
from perceptron.export import keys
from perceptron.export.cache import Cache
from perceptron.export.codecs import Encoder
from perceptron.export.stretches import stretches_of
from perceptron.export.targets import Target
from perceptron.film.options import choose
from perceptron.film.plan import Pace
from perceptron.film.request import RenderRequest

SMALL = {"steps": "2:2", "size": "320x180", "layout": "wide", "fps": 3}
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
POINTS, LABELS = [(1, 4), (2, 6), (5, 1), (6, 3)], ["a", "a", "b", "b"]
# Each input with the values that it may take. The first is the usual one.
CHOICES = {
    "last_point": [(6, 3), (6, 3.1)],
    "seed": [3, 4],
    "class_names": ["moth,bee", "moth,wasp"],
    "lang": ["en", "ru"],
    "notation": ["article", "textbook"],
    "colour": ["#6af0b4", "#ff0000"],
    "font": [None, "DejaVuSans.ttf", "DejaVuSerif.ttf"],
    "logo": [None, "red", "blue"],
    "layout": ["wide", "square"],
    "captions": [True, False],
    "speed": [1, 1.3],
    "fps": [3, 4],
    "weights": [None, ["a", "b", "c"]],
    "edit": ["", 'caption = "Other words"', 'caption = "Other worms"', "seconds = 9", "skip = true"],
    "suffix": ["mp4", "gif"],
}
CHANGES = [(name, value) for name, values in CHOICES.items() for value in values[1:]]


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setenv("PERCEPTRON_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "films"


@pytest.fixture
def encoded(monkeypatch):
    """The length of each stretch that is really encoded."""
    lengths, finish = [], Encoder.finish
    monkeypatch.setattr(Encoder, "finish", lambda self: lengths.append(self.frames) or finish(self))
    return lengths


def film_bytes(folder, trace=None, name="a.mp4", **options):
    return render(trace, folder / name, **SMALL | options).paths[0].read_bytes()


def rendered(folder, inputs, **options):
    """The theme, font, logo and script always have the same names, so only their content can tell them apart."""
    trace = train([*POINTS[:3], inputs["last_point"]], LABELS, seed=inputs["seed"], class_names=inputs["class_names"])
    theme = f'line = "{inputs["colour"]}"\n'
    if inputs["font"]:
        shutil.copy(FONTS / inputs["font"], folder / "font.ttf")
        theme += 'font = "font.ttf"\n'
    if inputs["logo"]:
        Image.new("RGB", (8, 4), inputs["logo"]).save(folder / "logo.png")
        theme += 'logo = "logo.png"\n'
    (folder / "theme.toml").write_text(theme)
    options |= {name: inputs[name] for name in ("lang", "notation", "layout", "captions", "speed", "fps")}
    first = re.search(r'^name = ".*"', film_bytes(folder, trace, "plain.toml", **options).decode(), re.MULTILINE)
    weights = f"weights = {inputs['weights']}\n" if inputs["weights"] else ""
    (folder / "script.toml").write_text(f"{weights}[[beat]]\n{first[0]}\n{inputs['edit']}\n")
    options |= {"theme": folder / "theme.toml", "script": folder / "script.toml"}
    return film_bytes(folder, trace, f"a.{inputs['suffix']}", **options)


USUAL = {name: values[0] for name, values in CHOICES.items()}


def test_after_any_one_change_a_cached_render_is_a_cold_one(tmp_path, kept):
    films = {rendered(tmp_path, USUAL)}
    for name, value in CHANGES:
        films.add(film := rendered(tmp_path, USUAL | {name: value}))
        assert film == rendered(tmp_path, USUAL | {name: value}, cache=False), name
    assert len(films) == 1 + len(CHANGES)


@settings(max_examples=8)
@given(st.lists(st.sampled_from(CHANGES), max_size=4), st.sampled_from(CHANGES))
def test_so_it_is_after_any_earlier_renders(tmp_path_factory, earlier, change):
    folder, inputs = tmp_path_factory.mktemp("film"), USUAL | dict(earlier)
    rendered(folder, inputs)
    inputs |= dict([change])
    assert rendered(folder, inputs) == rendered(folder, inputs, cache=False)


def test_a_reworded_caption_draws_only_its_own_stretches_again(tmp_path, kept, encoded):
    options = {"scene": "sign-flip", "steps": None, "fps": 7}
    script = film_bytes(tmp_path, name="script.toml", **options).decode()
    film_bytes(tmp_path, **options)
    whole = sum(encoded)
    encoded.clear()
    assert film_bytes(tmp_path, **options) and not encoded
    longer = re.sub('^caption = "', 'caption = "And now for some more words. ', script, count=1, flags=re.MULTILINE)
    (tmp_path / "script.toml").write_text(longer, "utf-8")
    film_bytes(tmp_path, script=tmp_path / "script.toml", **options)
    request = RenderRequest([], choose(SMALL | options | {"script": tmp_path / "script.toml"}))
    edited, following = request.film((320, 180), Pace()).timeline.beats[:2]
    # The edited beat's hold shares a stretch with the start of the following one.
    shared = min(len(next(stretches_of(following, 7))), following.moving_frames(7) - 1)
    assert edited.frames(7) < sum(encoded) <= edited.frames(7) + shared < whole * 0.6


def test_a_change_to_the_code_or_the_words_changes_every_key(tmp_path, monkeypatch):
    def key():
        monkeypatch.setattr(keys, "_program", cache(keys._program.__wrapped__))
        return keys.Keys(request.film((320, 180), Pace()), Target((320, 180), 3), request.options, Pace()).of_film()

    request, found = RenderRequest([], choose(SMALL)), []
    monkeypatch.setattr(keys, "_PACKAGE", tmp_path)
    (tmp_path / "deep").mkdir()
    for name, text in [("a.py", "1"), ("a.py", "2"), ("deep/b.toml", "1"), ("deep/b.toml", "1")]:
        (tmp_path / name).write_text(text)
        found.append(key())
    assert len(set(found)) == 3 and found[2] == found[3]


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_damaged_entries_are_made_again(tmp_path, kept, name):
    cold = film_bytes(tmp_path, name=name)
    whole = {path: path.read_bytes() for path in kept.iterdir()}
    for damage in (lambda old: b"", lambda old: old[:-9], lambda old: old[:-9] + bytes([old[-9] ^ 1]) + old[-8:]):
        for path, content in whole.items():
            path.write_bytes(damage(content))
        assert film_bytes(tmp_path, name=name) == cold
        assert {path: path.read_bytes() for path in kept.iterdir()} == whole != {}


def test_no_cache_neither_reads_nor_writes(tmp_path, kept, encoded):
    film_bytes(tmp_path, cache=False)
    assert not kept.parent.exists()
    film_bytes(tmp_path)
    encoded.clear()
    film_bytes(tmp_path, cache=False)
    assert encoded


def test_a_cache_that_cannot_be_written_is_skipped(tmp_path, kept):
    kept.parent.write_text("a file where the folder should be")
    assert film_bytes(tmp_path) == film_bytes(tmp_path, cache=False)


def test_parallel_renders_survive_each_others_trimming(tmp_path, kept, monkeypatch):
    monkeypatch.setattr(Cache.__init__, "__defaults__", (30_000,))
    with ThreadPoolExecutor(3) as pool:
        films = set(pool.map(lambda number: film_bytes(tmp_path, name=f"{number}.mp4"), range(6)))
    assert films == {film_bytes(tmp_path, cache=False)} and len(films.pop()) > 30_000
    assert 0 < sum(path.stat().st_size for path in kept.iterdir()) <= 30_000


def test_what_went_unused_for_longest_goes_first_and_so_do_a_killed_renders_drafts(tmp_path):
    small = Cache(tmp_path, limit=3500)
    (tmp_path / ".perceptron-0.part").write_bytes(bytes(300))
    small.put("used", bytes(1000))
    small.put("unused", bytes(1000))
    for age, name in enumerate(["unused", "used", ".perceptron-0.part"], 1):
        os.utime(tmp_path / name, (0, 10**9 - age))
    assert small.get("used") == bytes(1000)
    small.put("new", bytes(2000))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new", "used"]
