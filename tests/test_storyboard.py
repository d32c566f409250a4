"""The storyboard's panels: which moments they are, and that each is true."""

import pytest
from claims import check
from films import drawn, film_of, with_role
from PIL import Image
from replay_cases import RUNS

from perceptron import InputError, render
from perceptron.stage.parts.panels import Panels
from perceptron.stage.state import State


def sheet(name, **options):
    film = film_of(RUNS[name](), scene="storyboard", size=(2400, 1600), **options)
    (beat,) = film.timeline.beats
    return film, beat.end.part(Panels).panels, drawn(film, beat)


def texts(picture, role):
    return [shape.text for shape in with_role(picture, role)]


def test_the_default_sheet_has_the_start_the_flip_the_vertical_line_and_the_result():
    picture = sheet("default")[2]
    assert texts(picture, "step") == ["start", "step 2", "step 4", "step 4: flip", "step 13", "step 19: result"]
    assert texts(picture, "q") == ["Q = 8", "Q: 8 → 7", "Q: 5 → 7", "Q: 7 → 3", "Q = 3", "Q = 0"]
    assert texts(picture, "weight 1")[2:5] == ["w₁ = 0.2", "w₁ = −0.2", "w₁ = 0.0"]
    assert sum(shape.role.startswith("mark ") for shape in picture) == 8 + 7 + 7 + 3 + 3


@pytest.mark.parametrize("name", ["and", "and loop", "svm", "descent", "xor"])
def test_every_panel_has_a_line_in_sight(name):
    _, panels, picture = sheet(name)
    assert len(with_role(picture, "line")) == len(panels) >= 5


@pytest.mark.parametrize("name", RUNS)
def test_every_panels_caption_is_true_of_its_picture(name):
    steps = range(min(8, len(RUNS[name]().steps) + 1))
    for options in ({}, {"at": list(steps)}):
        film, panels, _ = sheet(name, **options)
        for panel in panels:
            state = State(film.stage.home, panel.weights, panel.place, panel.focus)
            assert [check(film.stage, state, state, phrase, str(panel.place)) for phrase in panel.said]


def test_at_picks_the_panels():
    _, panels, picture = sheet("default", at="1,4,13")
    assert texts(picture, "step") == ["step 1", "step 4: flip", "step 13"]
    assert [panel.weights for panel in panels] == [RUNS["default"]().state(step).weights for step in (1, 4, 13)]


def test_more_panels_than_fit_are_refused():
    with pytest.raises(InputError, match="9 steps, and a sheet holds 8"):
        sheet("default", at="1,2,3,4,5,6,7,8,9")


def test_steps_title_and_no_captions():
    _, panels, picture = sheet("default", steps="5:16", title="Mine", captions=False)
    assert (panels[0].place.step, panels[-1].place.step) == (4, 16)
    assert texts(picture, "title") == ["Mine"] and not texts(picture, "panel caption")


@pytest.mark.parametrize(("size", "lang"), [((640, 360), "en"), ((800, 450), "ru")])
def test_a_small_sheet_is_written_at_its_size(tmp_path, size, lang):
    (path,) = render(None, tmp_path / "sheet.png", scene="storyboard", size=size, lang=lang).paths
    with Image.open(path) as image:
        assert image.size == size
        assert len(image.getcolors(2**24)) > 100
