"""Every beat's text is inside the frame, clear of all other text, whole, and large enough."""

from functools import cache

import legibility
import numpy as np
import pytest
from cases import CASES
from films import SIZES, film_of

from perceptron import InputError, render, train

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


def faults(film, *, may_cut=False):
    """A number on its way may pass over other text, so only pictures at rest are searched for overlaps."""
    moving = legibility.faults(film, may_cut=may_cut, shares=(0.4,))
    found = {fault: beat for fault, beat in moving.items() if not fault.startswith("overlap")}
    return found | legibility.faults(film, may_cut=may_cut, shares=(1,))


@pytest.mark.parametrize("layout", SIZES)
@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize("name", ["default", "xor", "scaled", "awkward"])
def test_the_explainer_is_legible(name, lang, layout):
    title = f"{LONG} {HOSTILE}" if name == "awkward" else None
    film = film_of(TRACES[name](), scene="explainer", lang=lang, layout=layout, title=title, runs=12)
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


def test_a_character_that_no_font_has_is_reported_before_drawing(tmp_path):
    with pytest.raises(InputError, match=r"U\+10FFF0.*--title"):
        render(None, tmp_path / "a.mp4", title="a \U0010fff0")
    assert not list(tmp_path.iterdir())
