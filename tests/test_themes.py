"""The built-in themes are legible for everyone, and a theme file is checked."""

from dataclasses import replace

import imageio.v3 as imageio
import numpy as np
import pytest

from perceptron import InputError, render
from perceptron.drawing.theme import THEMES, load_theme

LUMA = np.array([0.2126, 0.7152, 0.0722])
# Linear RGB as a dichromat sees it: Machado, Oliveira and Fernandes (2009), at full severity.
DICHROMATS = {
    "protan": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deutan": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
    "tritan": [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.303900]],
}
themes = pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)


def linear(colour):
    values = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def contrast(first, second):
    """WCAG's ratio, which sees only lightness, as grey print does."""
    dark, light = sorted(linear(colour) @ LUMA + 0.05 for colour in (first, second))
    return light / dark


@themes
def test_text_and_marks_stand_out_in_grey(theme):
    for ink in (theme.text, theme.muted, theme.line, theme.update, theme.flip, theme.positive, theme.negative):
        assert min(contrast(ink, ground) for ground in (theme.background, theme.card)) >= 4.4
        assert min(contrast(ink, ground) for ground in (theme.positive_side, theme.negative_side)) >= 3
    assert contrast(theme.positive_side, theme.negative_side) >= 1.2
    assert contrast(theme.valley, theme.hill) >= 4.5


@themes
@pytest.mark.parametrize("eye", DICHROMATS.values(), ids=DICHROMATS)
def test_the_classes_stay_apart_for_colour_blind_viewers(theme, eye):
    seen = [np.clip(np.dot(eye, linear(colour)), 0, 1) ** (1 / 2.2) for colour in (theme.positive, theme.negative)]
    assert np.linalg.norm(seen[0] - seen[1]) > 0.5


def test_a_file_changes_only_what_it_names(tmp_path):
    (path := tmp_path / "mine.toml").write_text('base = "light"\nbackground = "#Fe0"\n', "utf-8-sig")
    assert load_theme(path) == replace(THEMES["light"], background="#FFee00")
    render(None, tmp_path / "a.png", theme=path, size=(320, 320))
    assert imageio.imread(tmp_path / "a.png")[0, 0].tolist() == [255, 238, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'line = "green"', "line is 'green'. Write a colour like"),
        (b"line = 7", "line is 7"),
        (b'lines = "#fff"', "one of background.*not 'lines'"),
        (b'base = "sepia"', "base must be one of dark, light"),
        (b"[base]", "base must be one of"),
        (b"line = #fff", "not valid TOML"),
        ('line = "#fff"'.encode("utf-16"), "must be UTF-8"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, content, message):
    (path := tmp_path / "mine.toml").write_bytes(content)
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        render(None, tmp_path / "a.png", theme=path)
