"""Stops, seeking, the address and sound, in both browsers."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from browsers import chromium, firefox
from decks import WATCH, lesson, made_film, waits_on, with_beats, written
from films import psnr
from PIL import Image

import perceptron
from perceptron.stage.verbs import wait

FILM = "document.getElementById('film')"


@pytest.fixture(scope="module", params=["Chromium", "Firefox"])
def new_tab(request, tmp_path_factory):
    with chromium() if request.param == "Chromium" else firefox(tmp_path_factory.mktemp("profile")) as opener:
        yield opener


@pytest.fixture
def tab(new_tab):
    tab = new_tab(WATCH, (960, 600))
    yield tab
    tab.close()
    assert not tab.faults


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    return written(tmp_path_factory.mktemp("deck"), lesson())


@pytest.fixture
def opened(tab, address):
    tab.open(address)
    waits_on(tab, 9)
    return tab


def test_plays_to_each_last_frame_past_quick_beats_and_silent_holds(opened):
    assert max(opened.js("seen")) == 9
    for frame, caption in (19, "About training.flip."), (324, "About training.vertical."):
        opened.click("#next")
        waits_on(opened, frame)
        assert max(opened.js("seen")) == frame
        assert opened.text("#caption") == caption
    assert opened.js(f"{FILM}.played.end(0)") < 10
    opened.click("#back")
    waits_on(opened, 19)
    opened.press("Space")
    waits_on(opened, 324)


def test_a_busy_page_never_shows_the_next_beat(opened):
    opened.press("ArrowRight")
    opened.until("seen.at(-1) > 9")
    opened.js("(() => { const start = Date.now(); while (Date.now() < start + 900); })()")
    waits_on(opened, 19)
    assert max(opened.js("seen")) == 19


def test_keys_go_both_ways_and_every_press_moves_the_counter(opened):
    for key, frame in ("End", 734), ("PageDown", 734), ("PageUp", 724), ("ArrowLeft", 324), ("Shift+Space", 19):
        opened.press(key)
        waits_on(opened, frame)
    opened.press("PageDown")
    waits_on(opened, 324)
    for counter in "3 → 4 / 5", "4 / 5", "5 / 5":
        opened.press("ArrowRight")
        assert opened.text("#counter") == counter
    waits_on(opened, 734)
    opened.press("Home")
    waits_on(opened, 9)


def test_plays_through_pauses_and_scrubs(opened):
    opened.click("#play")
    opened.until("seen.at(-1) > 40")
    assert opened.text("#play span") == "Pause"
    opened.click("#play")
    assert opened.js(f"{FILM}.paused")
    opened.click("#marks", across=0.8)
    opened.until("Math.abs(seen.at(-1) - 0.8 * 734) < 2")
    assert opened.text("#counter") == "4 / 5"


def test_the_address_keeps_the_place_and_adds_no_history(opened, address):
    history = opened.js("history.length")
    opened.press("End PageUp PageUp")
    opened.until("location.hash === '#slide-3'")
    opened.reload()
    waits_on(opened, 324)
    opened.click("#marks", across=0.8)
    opened.until("location.hash.startsWith('#frame-')")
    opened.reload()
    waits_on(opened, int(opened.js("location.hash").removeprefix("#frame-")))
    assert opened.js("history.length") == history
    for place, frame in ("step-13", 324), ("step-3", 10), ("slide-99", 734), ("step-4", 19), ("nonsense", 9):
        opened.open(f"{address}#{place}")
        waits_on(opened, frame)


def test_any_step_is_reached_by_its_number(opened):
    opened.press("g 9 Enter")
    waits_on(opened, 24)
    assert opened.text("#sheet h2") == "step 9 of 19"
    assert opened.text("#notice") == "The film passes over step 9. The picture is the nearest one: step 7."
    assert opened.js("document.getElementById('sheet').offsetWidth") > 0
    opened.until("location.hash === '#step-9'")
    opened.press("g 2 0 Enter")
    assert opened.text("#step-error") == "Give a step from 0 to 19."
    opened.press("6 Enter")
    waits_on(opened, 22)
    assert (opened.text("#sheet h2"), opened.text("#notice")) == ("step 6 of 19", "")


def test_speech_waits_for_a_press_and_can_be_paused_muted_and_replayed(tab, tmp_path):
    film = made_film([("data.table", wait(1), 0, 50), ("summary.moral", wait(1), 5, 5)])
    first, last = film.timeline.beats
    tab.open(written(tmp_path, with_beats(film, [replace(first, audio=Path("clip.wav")), last])))
    waits_on(tab, 49)
    assert tab.js(f"[{FILM}.muted, {FILM}.played.length]") == [False, 0]
    assert tab.js("document.getElementById('has-sound').innerText").startswith("These slides have sound.")
    tab.press("PageDown p")
    assert tab.js(f"{FILM}.paused") and tab.text("#play span") == "Resume"
    tab.press("p")
    waits_on(tab, 49)
    assert tab.js(f"{FILM}.played.end(0)") > 1.85 and max(tab.js("seen")) == 49
    assert tab.js("document.getElementById('has-sound').hidden")
    tab.click("#mute")
    assert tab.js(f"{FILM}.muted")
    tab.js("seen.length = 0")
    tab.press("r")
    tab.until("seen.some((frame) => frame < 40)")
    waits_on(tab, 49)


def test_a_rendered_deck_seeks_to_the_films_own_frames(tab, tmp_path):
    options = {"steps": "4:4", "size": "320x180", "layout": "wide", "theme": "light"}
    perceptron.render(perceptron.train(), tmp_path / "lesson.html", fps=29.97, **options)
    perceptron.render(perceptron.train(), tmp_path / "last.png", **options)
    tab.open((tmp_path / "lesson.html").as_uri() + "#slide-99")
    tab.until("seen.length > 1")
    pixels = tab.js("[...document.querySelector('canvas').getContext('2d').getImageData(0, 0, 320, 180).data]")
    assert psnr(np.reshape(pixels, (180, 320, 4))[..., :3], Image.open(tmp_path / "last.png").convert("RGB")) > 28
    assert tab.text("#sheet dd").endswith("Q = 3")
