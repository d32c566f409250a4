"""Every beat's text is inside the frame, clear of all other text, whole, and large enough."""

from functools import cache

import numpy as np
import pytest
from cases import CASES
from films import SIZES, film_of, scene_of

from perceptron import InputError, render, train
from perceptron.drawing.shapes import UNIT
from perceptron.drawing.text import wrap
from perceptron.drawing.typeset import outline

HOSTILE = r"""$x^2$ #import "a" \n <b> *_`"""
LONG = "a remarkably long name for something that was measured, with its unit in millimetres"


@cache
def awkward():
    """Long names, and numbers both tiny and huge."""
    rng = np.random.default_rng(1)
    labels = np.arange(60) % 2
    points = np.column_stack([rng.normal(3 + 4 * labels, 1) * 1e-6, 1e9 + rng.normal(5 * labels, 1).round(3)])
    return train(points, labels, class_names=[LONG, HOSTILE], axis_names=[LONG, LONG[::-1]], max_steps=150)


TRACES = {**CASES, "awkward": awkward}


def texts(picture):
    """What each legible text says, its size, and its box in page units."""
    for shape in picture:
        if shape.label and shape.paint[1] > 0.3:
            assert len(shape.points), "a text was left out for want of room"
            yield shape.label, np.array([shape.points[:, :2].min(axis=0), shape.points[:, :2].max(axis=0)]) * UNIT


def faults(film, *, may_cut=False):
    scene, layout, found = scene_of(film), film.layout, {}
    for beat in film.story.beats:
        for move in beat.moves[:: 1 + len(beat.moves) // 8]:
            for progress in (0.4, 1) if move.motion else (1,):
                shown = list(texts(scene.picture(beat, move, progress)))
                for label, box in shown:
                    if (np.abs(box) > (layout.page.right, layout.page.bottom)).any():
                        found[f"outside: {label.text}"] = beat.name
                    if label.size / layout.pixel < 13:
                        found[f"small: {label.text}"] = beat.name
                    if label.text.endswith("…") and not may_cut:
                        found[f"cut: {label.text}"] = beat.name
                boxes = np.array([box for _, box in shown]).reshape(-1, 2, 2)
                meets = (boxes[:, None, 0] < boxes[None, :, 1] - 1).all(axis=2)
                for first, second in zip(*np.nonzero(np.triu(meets & meets.T, 1)), strict=True):
                    found[f"overlap: {shown[first][0].text} / {shown[second][0].text}"] = beat.name
    return found


@pytest.mark.parametrize("layout", SIZES)
@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize("name", ["default", "xor", "scaled", "awkward"])
def test_the_lesson_is_legible(name, lang, layout):
    title = f"{LONG} {HOSTILE}" if name == "awkward" else None
    runs = None if name == "xor" else 12
    film = film_of(TRACES[name](), scene="explainer", lang=lang, layout=layout, title=title, runs=runs)
    assert faults(film, may_cut=name == "awkward") == {}


@pytest.mark.parametrize("name", sorted(CASES.keys() - {"default", "xor", "scaled"}))
def test_every_special_state_is_legible(name):
    assert faults(film_of(CASES[name](), lang="ru", layout="tall")) == {}
    assert faults(film_of(CASES[name](), scene="landscape,summary")) == {}


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize("name", ["default", "xor", "awkward"])
def test_the_other_scenes_are_legible(name, lang):
    may_cut = name == "awkward"
    assert faults(film_of(TRACES[name](), scene="landscape,compare", lang=lang, runs=5), may_cut=may_cut) == {}
    for size in ((2400, 1600), (1600, 2400)):
        assert faults(film_of(TRACES[name](), scene="storyboard", lang=lang, size=size), may_cut=may_cut) == {}


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_four_runs_fit_side_by_side(lang):
    traces = train(), train(flip="never"), train(rule="rosenblatt"), CASES["recorded"]()
    assert faults(film_of(*traces, scene="compare", lang=lang, runs=5)) == {}


@pytest.mark.parametrize("size", [(1000, 750), (2100, 900), (1080, 1350), (640, 360), (301, 999)])
def test_any_size_gets_a_legible_layout(size):
    assert faults(film_of(size=size, scene="explainer", runs=12)) == {}


def test_markup_in_a_name_is_shown_literally():
    # Had any of it been read as markup, the whole would not be as wide as its characters one by one.
    for style in ("name", "bold", "prose"):
        text = HOSTILE.replace("x", "u").replace("b", "d")
        apart = sum(outline(character, style).width for character in text)
        assert outline(text, style).width == pytest.approx(apart, rel=0.03)


def test_a_character_that_no_font_has_is_reported_before_drawing(tmp_path):
    with pytest.raises(InputError, match=r"U\+10FFF0.*--title"):
        render(None, tmp_path / "a.mp4", title="a \U0010fff0")
    assert not list(tmp_path.iterdir())


def test_a_wrapped_caption_keeps_its_equation_on_one_line():
    caption = "Right and wrong trade places, so Q becomes 4 − 3 = 1. A flip helps when more than half are wrong."
    lines = wrap(caption, 1400, 38, "prose")
    assert len(lines) == 2 and " ".join(lines) == caption and any("4 − 3 = 1" in line for line in lines)
