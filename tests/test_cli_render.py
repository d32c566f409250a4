"""What `render` hands to the library. The pictures themselves are tested with the renderer."""

import re
from dataclasses import fields
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import imageio.v3 as iio
import pytest
from command import TABLE, names_in, run

import perceptron
from perceptron.catalogue import SCENES
from perceptron.cli import actions
from perceptron.drawing.theme import THEMES
from perceptron.export.formats import FORMATS
from perceptron.film.option_table import OPTIONS, QUALITIES
from perceptron.film.options import Options, choose
from perceptron.story.language_files import languages
from perceptron.story.symbols import NOTATIONS
from perceptron.trace.file import encode

SAVED = perceptron.train(seed=1)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "points.csv").write_text(TABLE)
    SAVED.save(tmp_path / "run.json")
    return tmp_path


@pytest.fixture
def call(monkeypatch):
    seen = SimpleNamespace()

    def render(source, output, **options):
        given = {name: value for name, value in options.items() if value is not None}
        vars(seen).update(source=source, output=output, names=set(options), given=given)
        return SimpleNamespace(paths=tuple(map(Path, output or ["default.mp4"])))

    monkeypatch.setitem(vars(perceptron), "render", render)
    return seen


def test_with_nothing_given_the_default_run_is_rendered(folder, call):
    status, out, _ = run(folder, "render")
    assert (status, call.source, call.output, call.given) == (0, perceptron.train(), None, {"progress": True})
    assert call.names == set(OPTIONS)
    assert out.endswith("y = 2.5x - 18\nwrote    default.mp4\n")


def test_options_arrive_as_typed(folder, call):
    line = "render run.json -o a.mp4 -o a.srt --scene training,classify --new -3,4 --new 1,2 --steps 2:5 --speed 1.5"
    assert run(folder, f"{line} --no-captions --narrate --title -x --fps 30").out == "wrote    a.mp4\nwrote    a.srt\n"
    assert (call.source, call.output) == (SAVED, ["a.mp4", "a.srt"])
    assert call.given == {
        "scene": "training,classify", "new": ["-3,4", "1,2"], "steps": "2:5", "speed": "1.5",
        "captions": False, "narrate": True, "title": "-x", "fps": "30", "progress": True,
    }  # fmt: skip


def test_help_names_every_choice(folder):
    words = re.sub(r"-\s+", "-", run(folder, "render --help").out)
    assert [name for name in (*SCENES, *FORMATS) if name not in words] == []
    for choices in (QUALITIES, THEMES, NOTATIONS, languages()):
        assert "|".join(choices) in words


def test_each_option_is_read_into_a_field_and_is_documented():
    assert {field.name for field in fields(Options)} == {*OPTIONS, "outsider"}
    page = (Path(__file__).parent.parent / "docs" / "commands.md").read_text("utf-8")
    for name, declared in OPTIONS.items():
        turned_off = declared.usual is True
        assert declared.value or getattr(Options, name) is turned_off
        assert not declared.heading or f"`--{'no-' * turned_off}{name.replace('_', '-')}" in page
    assert [name for name in (*SCENES, *FORMATS) if f"`{name}`" not in page] == []


def test_the_newer_options_are_read(folder, call):
    run(folder, "render run.json --scene storyboard --at 1,4,0 --view -5:50,0:80 --notation textbook --transparent")
    options = choose(call.given)
    assert (options.at, options.view, options.notation) == ((1, 4, 0), ((-5, 50), (0, 80)), "textbook")
    assert options.transparent and options.cache
    run(folder, "render run.json --scene compare --names slow,fast --no-cache --fps 29.97")
    options = choose(call.given)
    assert (options.names, options.cache, options.fps) == (("slow", "fast"), False, Fraction(30000, 1001))


@pytest.mark.parametrize(
    ("given", "frames"), [(23.976, 24000), ("59.94", 60000), (Fraction(30000, 1001), 30000), (25, 25025)]
)
def test_a_broadcast_rate_is_exact(given, frames):
    assert choose({"fps": given}).fps * 1001 == frames


def test_a_textbook_scene_trains_as_the_textbook_does_and_options_beside_it_win(folder, call):
    run(folder, "render and --scene lecture")
    assert call.source == perceptron.train("and", textbook=True)
    run(folder, "render and --scene vector --learning-rate 0.5")
    assert call.source == perceptron.train("and", textbook=True, learning_rate=0.5)
    assert run(folder, "render run.json --scene lecture").status == 0 and call.source == SAVED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_trace_is_known_by_its_content(folder, call, encoding):
    (folder / "run.csv").write_text("\n " + encode(SAVED).decode(), encoding)
    assert run(folder, "render run.csv").out == "wrote    default.mp4\n"
    assert call.source == SAVED


def test_a_table_is_known_by_its_content(folder, call):
    (folder / "table.json").write_text(TABLE)
    run(folder, "render table.json --classes moth,bee --seed 2")
    assert call.source == perceptron.train(folder / "points.csv", classes="moth,bee", seed=2)


def test_a_trace_takes_new_names(folder, call):
    run(folder, "render run.json --class-names a,b --axis-names p,q")
    assert call.source == perceptron.train(seed=1, class_names="a,b", axis_names="p,q")


def test_training_options_apply_to_the_data_among_several_sources(folder, call):
    run(folder, "render insects run.json --scene compare --flip never")
    assert call.source == [perceptron.train(flip="never"), SAVED]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run.json --seed 0", "--seed does not apply to run.json"),
        ("run.json --learning-rate 1", "--learning-rate does not apply"),
        ("run.json --classes a,b", "--classes does not apply"),
        ("points.csv absent.json --scene compare", "absent.json: cannot read"),
        ("points.csv -o film.avi", "suffix"),
        ("points.csv -o points.csv/film.mp4", "cannot write"),
        ("points.csv --script words.toml -o words.toml", "is an input"),
        ("points.csv --size big", "--size"),
        ("points.csv --fps 12.5", "or 23.976, 29.97, 59.94, not '12.5'"),
        ("points.csv --fps 0", "from 1 to 120"),
        ("points.csv --view 0:50", "two ranges"),
        ("points.csv --view 5:1,0:1", "from low to high"),
        ("points.csv --at 1,2", "Several pick the panels"),
        ("points.csv --names a,b", "It works with --scene compare"),
        ("points.csv --scene compare --names a,a", "a different name for each run"),
        ("points.csv --notation mine", "one of article, textbook"),
        ("points.csv --at 3 -o film.mp4", "--at"),
    ],
)
def test_refusals_come_before_any_training(folder, monkeypatch, line, message):
    (folder / "words.toml").touch()
    monkeypatch.setattr(actions, "first_run", lambda *_: pytest.fail("it trained"))
    status, out, err = run(folder, f"render {line}")
    assert (status, out) == (2, "")
    assert message in err


def test_a_table_becomes_a_picture_in_output(folder):
    status, out, _ = run(folder, "render points.csv --at 0 --size 640x360")
    assert (status, names_in(folder)) == (0, ["output/training.png", "points.csv", "run.json"])
    assert iio.imread(folder / out.split()[-1]).shape[:2] == (360, 640)
