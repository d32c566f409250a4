"""The replay's text is inside the frame, clear of all other text, whole, and large enough."""

import pytest
from films import GIF, SIZES, drawn, film_of, with_role
from legibility import faults
from replay_cases import RUNS
from test_layouts import HOSTILE, LONG, awkward


@pytest.mark.parametrize("pace", [None, GIF], ids=["video", "gif"])
@pytest.mark.parametrize("layout", SIZES)
@pytest.mark.parametrize(("name", "lang"), [("default", "en"), ("xor", "ru"), ("logistic", "ru"), ("awkward", "en")])
def test_the_replay_is_legible(name, lang, layout, pace):
    is_awkward = name == "awkward"
    trace, title = (awkward(), f"{LONG} {HOSTILE}") if is_awkward else (RUNS[name](), None)
    film = film_of(trace, lang=lang, layout=layout, title=title, pace=pace)
    assert faults(film, may_cut=is_awkward) == {}
    for beat in film.timeline.beats[1:]:
        numbers = [one for one in drawn(film, beat) if one.role.startswith(("weight ", "q", "sum", "step"))]
        assert numbers and all(one.text and "…" not in one.text for one in numbers), beat.name


@pytest.mark.parametrize("name", sorted(RUNS.keys() - {"default", "xor", "logistic"}))
def test_every_special_state_is_legible(name):
    layout = ("tall", "wide", "square")[len(name) % 3]
    assert faults(film_of(RUNS[name](), lang="ru", layout=layout), shares=(1,)) == {}


@pytest.mark.parametrize("size", [(1000, 750), (2100, 900), (1080, 1350), (640, 360), (301, 999)])
def test_any_size_gets_a_legible_layout(size):
    assert faults(film_of(size=size, steps="4:4")) == {}


@pytest.mark.parametrize("size", [(2400, 1600), (1600, 2400)])
@pytest.mark.parametrize(("name", "lang"), [("default", "ru"), ("and", "en"), ("svm", "ru"), ("awkward", "en")])
def test_the_storyboard_is_legible(name, lang, size):
    trace = awkward() if name == "awkward" else RUNS[name]()
    for at in (None, "1,2,3,4,5,6,7,8"):
        assert faults(film_of(trace, scene="storyboard", lang=lang, size=size, at=at), may_cut=name == "awkward") == {}


@pytest.mark.parametrize("title", [None, "A title"])
@pytest.mark.parametrize("layout", SIZES)
def test_a_gifs_plot_has_half_of_the_picture(layout, title):
    film = film_of(layout=layout, title=title, pace=GIF)
    picture, page = drawn(film, film.timeline.beats[-1]), film.stage.layout.page
    plot = with_role(picture, "negative side")[0].bounds()
    assert plot.width * plot.height >= page.width * page.height / 2
    assert [shape.text for shape in with_role(picture, "title")] == ([title] if title else [])


def test_a_point_outside_the_chosen_view_sends_no_number_off_the_page():
    found = faults(film_of(view="20:35,40:60", steps="13:15"), shares=(0.3, 0.4, 0.5), flying=())
    assert not any(fault.startswith("outside") for fault in found)


def test_the_plane_layout_says_what_q_is():
    film = film_of(layout="plane")
    assert "Q = 8 mistakes" in " ".join(shape.text for shape in drawn(film, film.timeline.beats[0]))


def test_all_layouts_keep_one_timing():
    for pace in (None, GIF):
        times = [[beat.seconds for beat in film_of(layout=name, pace=pace).timeline.beats] for name in SIZES]
        assert all(one == times[0] for one in times)
