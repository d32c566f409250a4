"""`perceptron record`, and what `train` and `record` do to the files that are already there."""

import shutil
from decimal import Decimal
from pathlib import Path

import pytest
from command import run

import perceptron

CASES = Path(__file__).parent / "fixtures/runs"
EXAM = [(-1, 0.5, 0), (-0.2, 0.6, -1), (0.8, 0.4, -5), (1, 0.3, -5.5)]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(CASES, tmp_path / "runs")


def record(folder, header, rows, options="", data="exam.csv"):
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    (folder / "log.csv").write_text("\n".join(filter(None, lines)) + "\n")
    ran = run(folder, f"record {data} log.csv -o run.json {options}")
    return ran if ran.status else perceptron.load(folder / "run.json")


def states(trace):
    return [tuple(map(float, trace.state(step).weights)) for step in range(len(trace.steps) + 1)]


def test_a_log_becomes_a_trace(folder):
    assert run(folder, "record exam.csv exam-log.csv --name Mine").status == 0
    trace = perceptron.load(folder / "output/run.json")
    assert [trace.state(step).q for step in range(4)] == [5, 3, 0, 0]
    assert (trace.result.weights, trace.result.step) == ((1, Decimal("0.3"), Decimal("-5.5")), 3)
    assert (trace.name, trace.loss(0), trace.loss(3), trace.ending) == ("Mine", 2.5, 0.4, "recorded")


@pytest.mark.parametrize(
    ("header", "row", "options"),
    [
        ("Bias,W_1,W_2", lambda a, b, c: (c, a, b), ""),
        ("w2,w1,b", lambda a, b, c: (b, a, c), ""),
        ("w_sleep,w_study,intercept", lambda a, b, c: (b, a, c), ""),
        ("alpha,gamma,b,errors", lambda a, b, c: (a, b, c, 2), ""),
        ("w[0],w[1],bias,seconds,note", lambda a, b, c: (a, b, c, 7, "fine"), ""),
        ("w1,w2,threshold", lambda a, b, c: (a, b, -c), ""),
        ("w1,w2,theta", lambda a, b, c: (a, b, -c), "--threshold theta"),
        ("w0,w1,w2", lambda a, b, c: (c, a, b), "--bias w0"),
        ("w0,w1,w2", lambda a, b, c: (a, b, c), "--bias W2"),
        ("a,b,c", lambda a, b, c: (a, b, c), "--bias c"),
        ("w1,w2,b", lambda a, b, c: (b, a, c), "--weights w2,w1"),
        ("", lambda a, b, c: (c, a, b), "--bias 1"),
    ],
)
def test_columns_are_found_or_named(folder, header, row, options):
    assert states(record(folder, header, [row(*weights) for weights in EXAM], options)) == EXAM


@pytest.mark.parametrize(
    ("header", "rows", "options", "message"),
    [
        ("w0,w1,w2", EXAM, "", "--bias"),
        ("a,b,c", EXAM, "", "--bias"),
        ("", EXAM, "", "--bias"),
        ("w1,w2", [(1, 2), (2, 3)], "", "--no-bias"),
        ("w1,n,b", EXAM, "", "--weights"),
        ("w0,w1,w2,b", [(1, 2, 3, 4)], "", "--weights"),
        ("w1,w2,b", EXAM, "--bias c", '"c", but the columns'),
        ("w1,w2,b", EXAM, "--bias b --no-bias", "exclude"),
        ("w1,w2,b", EXAM, "--bias b --weights w1,b", "twice"),
        ("w1,w2,b", [(1, 2, 3), (1, "nan", 3)], "", 'row 2 of the numbers has no "w2"'),
        ("step,w1,w2,b", [(0, 1, 2, 3), (1, 1, 2, 4), (0, 1, 2, 3)], "", "goes back from 1 to 0"),
        ("point,w1,w2,b", [("", 1, 2, 3), (7, 1, 2, 4)], "", "6 rows"),
        ("point,w1,w2,b", [("", 1, 2, 3), (2, 1, 2, 3)], "", "--count-from"),
        ("point,w1,w2,b", [(0, 1, 2, 3), (2, 1, 2, 3)], "--count-from 0", "--point-of"),
        ("w1,w2,b", [], "", "log.csv"),
    ],
)
def test_a_log_that_could_be_misread_is_refused(folder, header, rows, options, message):
    ran = record(folder, header, rows, options)
    assert ran.status == 2 and message in ran.err and "log.csv" in ran.err
    assert not (folder / "run.json").exists()


def test_a_log_with_no_bias(folder):
    trace = record(folder, "w1,w2", [(-1, 0), (1, 1), (2, -1)], "--no-bias", "no-bias.csv")
    assert (trace.result.weights, trace.result.q, trace.has_bias) == ((2, -1, 0), 0, False)


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("side", ["last", "next"])
@pytest.mark.parametrize("filler", ["", 1])
def test_points_are_read_however_the_program_counts_them(folder, first, side, filler):
    true = perceptron.train(folder / "and.csv", textbook=True)
    points = [step.point + first for step in true.steps]
    points = [filler, *points] if side == "last" else [*points, filler]
    rows = [(step, point, *true.state(step).weights) for step, point in enumerate(points)]
    trace = record(folder, "step,sample,w1,w2,b", rows, data="and.csv")
    assert [step.point for step in trace.steps] == [step.point for step in true.steps]
    assert [trace.verdict(step) for step in range(31)] == [true.verdict(step) for step in range(31)]


def test_points_are_dropped_when_steps_are_skipped(folder):
    rows = [(10 * step, 0, *weights) for step, weights in enumerate(EXAM)]
    assert [step.point for step in record(folder, "step,point,w1,w2,b", rows).steps] == [None] * 3


def test_rows_left_out_of_the_data_would_shift_the_points(folder):
    (folder / "gaps.csv").write_text("a,b,label\n1,,p\n1,2,p\n3,1,q\n4,2,q\n")
    assert "moves the points" in record(folder, "point,w1,w2,b", [("", 1, 2, 3), (0, 1, 2, 3)], data="gaps.csv").err
    assert len(record(folder, "w1,w2,b", EXAM, data="gaps.csv").dataset.points) == 3


def test_a_float32_program_ends_with_no_errors(folder):
    rows = [(0, 0, 0), ("0.200000003", "0.100000001", "-0.300000012")]
    assert record(folder, "w1,w2,b", rows, data="and.csv").result.q == 0


def saved_in(folder):
    return {path.name: path.read_bytes() for path in (folder / "output").iterdir()}


@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [
        ("train", "train --seed 3", False),
        ("train", "train xor", True),
        ("train", "train xor -o output/run.json", False),
        ("record exam.csv exam-log.csv", "train exam.csv", True),
        ("train exam.csv", "record exam.csv exam-log.csv", True),
    ],
)
def test_without_o_only_another_try_replaces_the_trace(folder, first, second, kept):
    run(folder, first)
    earlier = saved_in(folder)["run.json"]
    ran = run(folder, second)
    after = saved_in(folder)
    assert after.pop("run.json") != earlier
    assert after == ({"run-2.json": earlier} if kept else {}) and ("run-2.json" in ran.out) == kept


def test_json_that_is_no_trace_is_safe_from_both_commands(folder):
    (folder / "data.json").write_text('[{"a": 1}]')
    for line in ("train", "record exam.csv exam-log.csv"):
        ran = run(folder, f"{line} -o data.json")
        assert (ran.status, ran.out) == (2, "") and "not a trace" in ran.err
    assert (folder / "data.json").read_text() == '[{"a": 1}]'


def test_two_tables_are_told_how_to_become_one(folder):
    ran = run(folder, "train exam.csv and.csv")
    assert ran.status == 2 and "Join them" in ran.err


def test_each_row_of_a_series_is_what_its_seed_gives_alone(folder):
    rows = run(folder, "train exam.csv --runs 12").out.split("\n\n")[1].splitlines()[1:]
    alone = [perceptron.train(folder / "exam.csv", seed=int(row.split()[0])) for row in rows]
    assert {bool(trace.scaling) for trace in alone} == {True, False}
    for row, trace in zip(rows, alone, strict=True):
        cells = row.split()
        assert (int(cells[4]), int(cells[-3])) == (trace.result.q, len(trace.steps))
        assert list(map(float, cells[1:4])) == pytest.approx(list(map(float, trace.result.weights)), rel=1e-5)
