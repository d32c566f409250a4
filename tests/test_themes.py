"""The built-in themes are legible for everyone, and a theme file is checked."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import av
import imageio.v3 as imageio
import numpy as np
import pytest
import typst
from films import SIZES, film_of, with_role
from PIL import Image

from perceptron import InputError, render
from perceptron.drawing.theme import COLOURS, THEMES, load_theme

LUMA = np.array([0.2126, 0.7152, 0.0722])
# Linear RGB as a dichromat sees it: Machado, Oliveira and Fernandes (2009), at full severity.
DICHROMATS = {
    "protan": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deutan": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
    "tritan": [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.303900]],
}
GROUNDS = ("background", "card", "track", "negative_side", "positive_side", "valley", "hill")
LATIN_FONTS = ("DejaVu Sans", "DejaVu Serif", "Liberation Sans", "Liberation Serif", "Arial", "Georgia", "Verdana")
RED_BAR = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 1"><rect width="4" height="1" fill="#f00"/></svg>'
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
    for ink in (getattr(theme, name) for name in COLOURS if name not in GROUNDS):
        assert min(contrast(ink, ground) for ground in (theme.background, theme.card)) >= 4.4
        assert min(contrast(ink, ground) for ground in (theme.positive_side, theme.negative_side)) >= 3
    assert contrast(theme.positive_side, theme.negative_side) >= 1.2
    assert contrast(theme.valley, theme.hill) >= 4.5


@themes
@pytest.mark.parametrize("eye", DICHROMATS.values(), ids=DICHROMATS)
def test_the_classes_and_the_inputs_stay_apart_for_colour_blind_viewers(theme, eye):
    def apart(*colours):
        first, second = (np.clip(np.dot(eye, linear(colour)), 0, 1) ** (1 / 2.2) for colour in colours)
        return np.linalg.norm(first - second)

    assert apart(theme.positive, theme.negative) > 0.5
    # An input also has its letter beside it, wherever it has its colour.
    assert apart(theme.x_input, theme.y_input) > 0.3


@pytest.fixture
def house(tmp_path):
    def saved(text, name="house.toml"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return saved


@pytest.fixture(scope="module")
def font_files():
    """Two installed fonts of different families, with Latin letters."""
    faces = [face for face in typst.Fonts().fonts() if face.path and face.path.endswith(".ttf")]
    plain = [face for face in faces if (face.weight, face.style.lower(), face.stretch) == (400, "normal", 1)]
    known = {face.family: face.path for face in plain if face.family in LATIN_FONTS}
    if len(known) < 2:
        pytest.skip("two common fonts must be installed")
    return sorted(known.items())[:2]


def last_picture(**options):
    film = film_of(**options)
    return film.picture(film.timeline.beats[-1])


@pytest.mark.parametrize("base", THEMES)
def test_a_class_tints_its_side_unless_that_is_given(house, base):
    theme = load_theme(house(f'base = "{base}"\npositive = "#00a040"\nnegative = "#e02020"'))
    assert (np.argmax(linear(theme.positive_side)), np.argmax(linear(theme.negative_side))) == (1, 0)
    assert contrast(theme.positive_side, theme.negative_side) >= 1.1
    assert min(contrast(theme.text, side) for side in (theme.positive_side, theme.negative_side)) >= 7
    own = load_theme(house(f'base = "{base}"\npositive = "#00a040"\npositive_side = "#123456"'))
    assert (own.positive_side, own.negative_side) == ("#123456", THEMES[base].negative_side)


def test_a_font_changes_every_word_and_none_outgrows_its_place(house, font_files):
    usual = last_picture()
    own = last_picture(theme=house(f'font = "{font_files[0][0].upper()}"'))
    words = [(one, other) for one, other in zip(usual, own, strict=True) if sum(map(str.isalnum, one.text)) > 3]
    assert len(words) > 8
    for one, other in words:
        assert one.form != other.form and one.text == other.text
        assert one.bounds().left - 6 < other.bounds().left < other.bounds().right < one.bounds().right + 6
    assert [shape for shape in own if shape.role == "line"] == [shape for shape in usual if shape.role == "line"]


def test_a_font_file_counts_by_its_content(house, font_files, tmp_path):
    theme, captions = house('font = "brand.ttf"'), []
    for family, file in font_files:
        shutil.copy(file, tmp_path / "brand.ttf")
        assert load_theme(theme).font.family == family
        captions.append(with_role(last_picture(theme=theme), "caption"))
        assert captions[-1] == with_role(last_picture(theme=house(f'font = "{family}"', "named.toml")), "caption")
    assert captions[0] != captions[1]


def test_two_threads_keep_their_own_fonts(house, font_files):
    files = [house(f'font = "{family}"', f"{family}.toml") for family, _ in font_files] + ["dark"]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda theme: last_picture(theme=theme, lang="ru"), files))
    assert together == [last_picture(theme=theme, lang="ru") for theme in files]
    assert len(set(map(tuple, together))) == 3


@pytest.mark.parametrize("layout", SIZES)
def test_a_logo_has_a_place_of_its_own(house, layout):
    house(RED_BAR, "logo.svg")
    *rest, logo = last_picture(theme=house('logo = "logo.svg"'), layout=layout)
    box = logo.bounds()
    assert logo.role == "logo" and box.width == pytest.approx(4 * box.height, rel=0.01)
    for shape in rest:
        if len(shape.curves()):
            other = shape.bounds()
            assert other.right < box.left or other.bottom < box.top or other.top > box.bottom, shape.role


def test_a_changed_logo_is_not_taken_from_the_cache(house, tmp_path):
    theme = house('logo = "logo.png"')
    for channel, colour in enumerate(("#ff0000", "#00ff00")):
        Image.new("RGB", (130, 56), colour).save(tmp_path / "logo.png")
        render(None, tmp_path / "a.mp4", theme=theme, steps="1:1", size=(320, 320), layout="plane", fps=2)
        with av.open(str(tmp_path / "a.mp4")) as video:
            pixel = next(video.decode(video=0)).to_ndarray(format="rgb24")[296, 280]
        assert pixel[channel] > 230 and pixel[1 - channel] < 30
    with pytest.raises(InputError, match="is an input"):
        render(None, tmp_path / "logo.png", theme=theme)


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
        (b'font = "Libertinus Serf"', "no font family named 'Libertinus Serf'.*nearest are: Libertinus Serif"),
        (b'font = "gone.ttf"', "gone.ttf: cannot read it"),
        (b'font = "bad.otf"', "bad.otf is not a font"),
        (b"font = 12", "font is 12"),
        (b'logo = "art\\new.png"', "with / between folders"),
        (b'logo = "gone.png"', "gone.png: cannot read it"),
        (b'logo = "bad.otf"', "as PNG or SVG"),
        (b"[base]", "base must be one of"),
        (b"line = #fff", "not valid TOML"),
        ('line = "#fff"'.encode("utf-16"), "must be UTF-8"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, content, message):
    (path := tmp_path / "mine.toml").write_bytes(content)
    (tmp_path / "bad.otf").write_text("not a font")
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        render(None, tmp_path / "a.png", theme=path)
