"""Setting type: what is a variable, where lines break, an author's formulas, and the compiler's safety."""

import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
from films import beat_named, film_of, with_role
from hypothesis import example, given, settings
from hypothesis import strategies as st

from perceptron import InputError
from perceptron.drawing.layout import Box
from perceptron.drawing.markup import as_maths, inked, variables
from perceptron.drawing.text import formula, paragraph, width, wrap
from perceptron.drawing.typeset import outline, require_glyphs
from perceptron.story.formula import readable
from perceptron.story.wrapping import wrapped

WHITE, RED = "#ffffff", "#ff0000"
CODE = ['#panic("ran")', '") + panic() + ("', "$ #panic() $", "\\", "#[", "/* x", "`", "<a> @a", '#read("x")']


@pytest.mark.parametrize(
    ("sentence", "found"),
    [
        ("The line x₂ = mx₁ + c has the slope m, and c is where it starts.", "x₂ mx₁ c m c"),
        ("Add ηyx to w, so that ‖w‖ ≤ ηR√k and k ≤ η²R².", "ηyx w w ηR k k η R"),
        ("It is v = ku + b, or w₀x + w₁y.", "v ku b w₀x w₁y"),
        ("I think it's a line, i.e. a +1 in 5 s for run B or point(s) on the x-ray.", ""),
        ("“vitamin c” and «x» are names, like μm and CO₂.", ""),
        ("So a = 2, and Q falls.", "a Q"),
        ("Вес w₁ умножаем на x, а с ним и y.", "w₁ x y"),
    ],
)
def test_only_variables_are_italic(sentence, found):
    assert variables(sentence) == found.split()


def test_a_captions_weight_has_its_inputs_colour():
    film = film_of()
    for step, weight, index in ((2, "w₀", 0), (4, "w₁", 1)):
        beat = beat_named(film, f"training.step-{step}.update")
        symbols = with_role(film.picture(beat), "symbol")
        assert weight in beat.caption
        assert {shape.colour for shape in symbols} == {film.stage.theme.of_input(index)}


def test_a_coloured_symbol_is_taken_out_of_its_line_and_stays_in_place():
    (whole,) = paragraph("So w₁ is “w₁”.", Box(0, 0, 900, 60), WHITE, 38)
    rest, symbol = paragraph("So w₁ is “w₁”.", Box(0, 0, 900, 60), WHITE, 38, inks=(("w₁", RED),))
    parts = np.concatenate([rest.curves(), symbol.curves()])
    assert np.allclose(np.sort(parts, axis=0), np.sort(whole.curves(), axis=0), atol=0.01)
    assert symbol.colour == RED and symbol.bounds().right < whole.bounds().centre[0]


@pytest.mark.parametrize("room", range(22, 60, 3))
def test_no_line_ends_on_a_preposition_or_inside_an_equation(room):
    text = "В точке (20; 30) и у прямой y = 2,5x − 18 сумма близка к нулю, но не для «майского жука» — он под ней."
    lines = wrapped(text, room)
    assert " ".join(lines) == text and max(map(len, lines)) <= room
    assert {line.split()[-1].lower() for line in lines}.isdisjoint({"в", "и", "у", "к", "но", "не", "для", "под"})
    for whole in ("y = 2,5x − 18", "(20; 30)", "но не для «майского жука» —"):
        assert len(whole) > room or any(whole in line for line in lines)


def test_lines_break_between_sentences_in_the_picture_and_in_subtitles():
    first, second = "Look from the side now.", "Most of the stems point the wrong way."
    text = f"{first} {second}"
    assert wrapped(text, 48) == list(wrap(text, width(text, 38) * 0.8, 38, "prose")) == [first, second]
    assert wrapped("No. Most of the stems point the wrong way for a while.", 50)[0] != "No."


@given(st.text("аи ви.x=«»$", max_size=80), st.integers(1, 30))
def test_wrapping_loses_nothing(text, room):
    lines = wrapped(text, room)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(len(line) <= room or "$$" in line for line in lines)


def test_a_formula_is_never_broken():
    lines = wrap(r"And so we have $$\frac{a + b}{c} \le w_1 x_1 + w_2 x_2$$, as before.", 330, 28, "authored")
    assert len(lines) > 1 and all(line.count("$$") in (0, 2) for line in lines)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("From $5 to $6, or $$.", "From $5 to $6, or $$."),
        ("$$w_1 x1 + w₂x₂ + b >= 0$$", "w₁ x₁ + w₂x₂ + b ≥ 0"),
        (r"$$k \le \left(\frac{R}{\gamma}\right)^2$$", "k ≤ (R/γ)²"),
        (r"$$\|\mathbf{w}\| = sqrt(w_1^2 + w_2^2)$$", "‖w‖ = √(w₁² + w₂²)"),
        (r"$$\frac{1}{1 + e^{-z}}$$", "1/(1 + e^(−z))"),
        (r"$$\frac12 x$$", "1/2 x"),
        (r"$$\frac{1}{2}x$$", "(1/2)x"),
        (r"$$w_{t+1} \gets w_{\text{old}} - eta*x$$", "wₜ₊₁ ← w_(old) − η·x"),
        (r"$$\hat y = sign(w^T x)$$", "ŷ = sign(wᵀ x)"),
        ("$$p in [0, 1]$$", "p ∈ [0, 1]"),
    ],
)
def test_a_formula_reads_as_plain_text(typed, read):
    assert readable(typed) == read
    assert len(outline(typed, "authored").curves)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("$$x^2$", "has no end"),
        (r"$$\input{x}$$", r"unknown command \\input"),
        (r"$$\frac{1}$$", "nothing after frac"),
        ("$$(x + 1$$", r"lacks a closing \)"),
        ("$$x}$$", "stray }"),
        ("$$x^2^3$$", "twice"),
        ("$$ $$", "is empty"),
        (f"$${'x + ' * 20}1$$", "Split it in two"),
        (f"$${'{' * 150}x{'}' * 150}$$", "too many brackets"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_formula_is_explained(typed, message):
    with pytest.raises(InputError, match=message):
        readable(typed)


PIECES = [*"x1η+-^_(){}[]|#\\\"',;.&@/ ²₁√ж$~:", "\\frac", "sqrt", "hat", "bold", "||", "panic", "\\text{#a}", "0.5"]


@settings(max_examples=400)
@example(["√", '""'])
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7))
def test_any_formula_is_refused_or_can_be_set(pieces):
    caption = f"$${''.join(pieces)}$$"
    with suppress(InputError):
        readable(caption)
        assert outline(caption, "authored").width >= 0


@pytest.mark.parametrize("code", CODE)
def test_a_users_text_is_drawn_and_never_run(code):
    for style in ("name", "bold", "prose", "authored", "math"):
        assert outline(code, style).width > 0.2 * len(code.replace(" ", ""))
    assert outline(as_maths(code), "formula").width > 0.2 * len(code.replace(" ", ""))


def test_a_real_formula_has_its_bar_and_its_colours():
    rest, top = formula(f"frac({inked('w_1', RED)}, x + y)", (0, 0), WHITE, 100)
    assert top.colour == RED and top.bounds().bottom < rest.bounds().top < 0 < rest.bounds().bottom
    bar = rest.curves()[np.abs(rest.curves()[:, 1] + 25) < 4]
    assert np.ptp(bar[:, 0]) > 0.95 * rest.bounds().width
    assert rest.text == "frac(w_1, x + y)"
    assert formula("sqrt(x + y)", (0, 0), WHITE, 100, room=80)[0].bounds().right <= 80


def test_a_name_from_an_installed_font_is_not_blank_in_a_formula():
    """Typst's own fonts have none of these scripts."""
    found = []
    for character in "权무あⵣߊ":
        with suppress(InputError):
            require_glyphs(character, "a test")
            found.append(character)
    if not found:
        pytest.skip("no font with these scripts is installed")
    for character in found:
        assert len(outline(character, "math").curves) == len(outline(character, "name").curves) > 0
        assert len(outline(f"$${character}$$", "authored").curves) == len(outline(character, "name").curves)


def test_room_is_kept_for_a_character_that_only_a_house_font_has():
    assert min(width("\U0010fff0", 1, style) for style in ("name", "math")) >= 0.99


COLD_START = """
import os, sys
from concurrent.futures import ThreadPoolExecutor
from perceptron.drawing.text import width

def measure(name):
    return [width(f"{name} says {number}") for number in range(25)]

with ThreadPoolExecutor(4) as pool:
    results = [pool.submit(measure, name) for name in "abcd"]
    for _ in range(5 * hasattr(os, "fork")):
        if not (child := os.fork()):
            os._exit(0 if width("a forked child") > 0 else 1)
        assert os.waitpid(child, 0)[1] == 0
    assert all(min(result.result()) > 0 for result in results)
"""


def test_fresh_threads_and_forks_share_the_compiler():
    done = subprocess.run([sys.executable, "-c", COLD_START], capture_output=True, text=True, timeout=60, check=False)
    assert done.returncode == 0, done.stderr
