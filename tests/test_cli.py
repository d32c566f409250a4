"""train, show and predict, and what every command shares."""

import csv
import re
from decimal import Decimal

import pytest
from command import TABLE, names_in, run
from msgspec.structs import replace

import perceptron
from perceptron.cli import actions, options, tables
from perceptron.data.builtin import BUILTINS
from perceptron.learning.training import Options
from perceptron.trace.file import encode


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "points.csv").write_text(TABLE)
    perceptron.train().save(tmp_path / "run.json")
    return tmp_path


def cells(text):
    return [re.split(r"\s{2,}", line.strip()) for line in text.splitlines()]


def csv_rows(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def save_named(folder, classes, features=("x", "y")):
    trace = perceptron.train()
    replace(trace, dataset=replace(trace.dataset, classes=classes, features=features)).save(folder / "run.json")


@pytest.mark.parametrize("command", ["", "--help", "train -h", "render --help", "show --help", "predict --help"])
def test_help_has_examples(folder, command):
    status, out, err = run(folder, command)
    assert (status, err) == (0, "")
    assert re.search(r"^Examples:\n  perceptron ", out, re.MULTILINE)


def test_help_has_defaults_and_every_built_in_set(folder):
    words = " ".join(run(folder, "train --help").out.split())
    other, insects = (perceptron.train(name).settings.seed for name in ("and", "insects"))
    assert f"[default: {other}; {insects} for the insects]" in words
    assert all(re.search(rf"\b{name}\b", words) for name in BUILTINS)


def test_version(folder):
    assert run(folder, "--version") == (0, f"perceptron {perceptron.__version__}\n", "")


def test_train_takes_every_option_of_the_library():
    assert {option.name for option in (*options.DATA, *options.TRAINING)} == Options.__optional_keys__


def test_train_writes_the_default_run_into_output(tmp_path):
    status, out, err = run(tmp_path, "train")
    assert (status, err, names_in(tmp_path)) == (0, "", ["output/run.json"])
    assert (tmp_path / "output/run.json").read_bytes() == encode(perceptron.train())
    assert "y = 2.5x - 18" in out
    assert "advice" not in out


def test_train_passes_values_that_start_with_a_minus(folder):
    (folder / "signs.txt").write_text("1 2 1\n3 1 -1\n4 4 -1\n")
    line = "train signs.txt --classes -1,1 --start -1,-2.5,3 --learning-rate 0.1 --seed 3 -o 'мой прогон.json'"
    assert run(folder, line).status == 0
    expected = perceptron.train(folder / "signs.txt", start=(-1, -2.5, 3), learning_rate=0.1, seed=3)
    assert perceptron.load(folder / "мой прогон.json") == expected


def test_notes_go_to_standard_error(folder):
    _, out, err = run(folder, "train points.csv")
    assert err.count('x is column "width"') == 1
    assert "column" not in out


@pytest.mark.parametrize(("data", "advice"), [("xor", "No line separates"), ("--max-steps 2", "line exists")])
def test_errors_left_are_a_success_with_advice(folder, data, advice):
    status, out, _ = run(folder, f"train {data}")
    assert status == 0
    assert advice in out


def test_runs_prints_a_row_for_each_seed_and_saves_the_first(folder):
    header, *rows = cells(run(folder, "train --seed 5 --runs 3 -o first.json").out.split("\n\n")[1])
    assert header == ["seed", "w0", "w1", "w2", "Q", "line", "steps", "flips", "verticals"]
    for seed, row in zip((5, 6, 7), rows, strict=True):
        trace = perceptron.train(seed=seed)
        counts = len(trace.steps), len(trace.flips), len(trace.verticals)
        assert [*map(Decimal, row[:5] + row[6:])] == [seed, *trace.result.weights, trace.result.q, *counts]
    assert perceptron.load(folder / "first.json") == perceptron.train(seed=5)


def test_runs_names_a_vertical_line(folder):
    assert cells(run(folder, "train vertical --start 2,0,-1 --runs 1").out.split("\n\n")[1])[1][5] == "x = 0.5"


def test_show_has_a_row_for_the_start_each_step_and_each_flip(folder):
    rows = cells(run(folder, "show run.json").out.split("\n\n")[1])
    assert len(rows) == 1 + 1 + 19 + 1
    assert " ".join(rows[5]) == "4 update 1 10 50 caterpillar 20.8 beetle w1 -0.3 0.2 3.8 7"
    assert " ".join(rows[6]) == "4 flip 0.3 -0.2 -3.8 3"


def test_show_says_which_units_a_scaled_run_uses(folder):
    trained = run(folder, "train --scale standard -o run.json").out
    trace = perceptron.load(folder / "run.json")
    assert f"the weights are {', '.join(map(str, trace.state(trace.result.step).weights))}\n" in trained
    assert "use (x - 23) * 0.093, (y - 44) * 0.078" in run(folder, "show run.json").out


def test_a_long_table_is_printed_before_all_of_it_is_made(monkeypatch):
    rows = iter([[number, "text"] for number in range(10_000)])
    monkeypatch.setattr(tables, "say", lambda text: False)
    tables.print_table(rows)
    assert next(rows)[0] < 5_000


def test_the_table_is_rounded_and_the_csv_is_not(folder):
    recorder = perceptron.Recorder([(1, 2), (3, 1)], [-1, 1], weights=(1, 1), bias=0)
    recorder.step((0.1 + 0.2, -1), 0)
    recorder.trace().save(folder / "run.json")
    assert cells(run(folder, "show run.json").out)[-1] == ["1", "update", "0.3000000000", "-1", "0", "1"]
    assert run(folder, "show run.json -o steps.csv").out.endswith("wrote    steps.csv\n")
    assert csv_rows(folder / "steps.csv")[-1] == ["1", "update", *[""] * 7, "0.30000000000000004", "-1", "0", "1"]


@pytest.mark.parametrize("command", ["show run.json", "predict run.json 35,40 15,50"])
@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("=1+1", "'=1+1"),
        ("\t@SUM(A1)", "'@SUM(A1)"),
        ("-2+A1", "'-2+A1"),
        ("a;+A1", "a;'+A1"),
        ("-1", "-1"),
        ("жук", "жук"),
    ],
)
def test_a_name_never_becomes_a_formula(folder, command, name, written):
    save_named(folder, (name, "other"), (name, "y"))
    run(folder, f"{command} -o table.csv")
    header, *rows = csv_rows(folder / "table.csv")
    assert written in header
    assert any(written in row for row in rows)


@pytest.mark.parametrize("command", ["show run.json", "predict run.json 35,40 15,50", "show '\x1b[2J.json'"])
def test_control_characters_never_reach_the_terminal(folder, command):
    save_named(folder, ("\x1b[2Jone\ntwo", "\x9b1m\u202ebee\a"), ("\x1b]0;title\a", "y\r"))
    _, out, err = run(folder, command)
    assert "[2J" in out + err
    assert (out + err).replace("\n", "").isprintable()
    assert "\ntwo" not in out


def test_predict_takes_points_that_start_with_a_minus(folder):
    assert cells(run(folder, "predict run.json 35,40 -3,4 -.5,-1e2").out) == [
        ["width", "length", "class"],
        ["35", "40", "beetle"],
        ["-3", "4", "caterpillar"],
        ["-0.5", "-100", "beetle"],
    ]


def test_predict_keeps_a_tables_rows_in_line(folder):
    (folder / "new, 2.csv").write_text("length,width\n40,35\nNA,3\n50,15\n")
    status, _, err = run(folder, "predict run.json 'new, 2.csv' -o answers.csv")
    assert (status, err) == (0, "No answer for 1 row with a missing value.\n")
    assert csv_rows(folder / "answers.csv")[1:] == [["35", "40", "beetle"], [""] * 3, ["15", "50", "caterpillar"]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("trian", "No such command"),
        ("train --sede 1", "--sede.*\n.*perceptron train --help"),
        ("train --seed one", "--seed.*'one'"),
        ("train --runs 0", "--runs must be"),
        ("train --scale ''", "--scale must be"),
        ("train absent.csv", "absent.csv: cannot read"),
        ("train run.json -o again.json", "run.json is a trace"),
        ("show", "Missing argument"),
        ("show points.csv", "points.csv: this is not a trace"),
        ("show run.json -o run.json", "is an input"),
        ("show run.json -o steps.xlsx", "end the name in .csv"),
        ("predict run.json 35 40", '"35" is not a point'),
        ("predict run.json 1,5,2,5", "decimal points"),
        ("predict run.json 1,nan", '"1,nan": nan is not a finite'),
        ("predict run.json 1,2 --x width", "--x does not apply"),
        ("predict run.json 1,2 --sheat 1", "No such option"),
        ("predict run.json points.csv -o ./points.csv", "is an input"),
    ],
)
def test_bad_input_has_status_2_and_changes_nothing(folder, line, message):
    status, out, err = run(folder, line)
    assert (status, out) == (2, "")
    assert re.search(message, err)
    assert names_in(folder) == ["points.csv", "run.json"]
    assert (folder / "points.csv").read_text() == TABLE


@pytest.mark.parametrize("output", ["points.csv", "film.mp4", ".", "''", "points.csv/run.json"])
def test_train_checks_its_output_before_training(folder, monkeypatch, output):
    monkeypatch.setattr(actions, "first_run", lambda *_: pytest.fail("it trained"))
    assert run(folder, f"train points.csv -o {output}").status == 2
