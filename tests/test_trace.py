"""The trace file. The fixtures are each format as it was released: never write them again."""

import json
import re
from decimal import Decimal
from functools import reduce
from graphlib import TopologicalSorter
from operator import getitem
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import perceptron
from perceptron import InputError, Recorder, load
from perceptron.learning.trainer import run
from perceptron.trace.file import encode, looks_like_trace
from perceptron.trace.report import step_rows, summary
from perceptron.trace.rules import RULES

KINDS = ("plain", "scaled", "recorded")
FILES = {kind: (Path(__file__).parent / f"fixtures/format-1-{kind}.json").read_bytes() for kind in KINDS}
FORMAT_2 = {
    kind: (Path(__file__).parent / f"fixtures/format-2-{kind}.json").read_bytes()
    for kind in ("textbook", "gradient", "loop")
}
FILES |= FORMAT_2
GONE = object()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("traces") / "run.json"

    def read(content):
        path.write_bytes(content)
        return load(path)

    return read


def edited(kind, place, value):
    """The fixture with the value at a place such as "steps.3.q" changed."""
    tree = json.loads(FILES[kind], parse_float=Decimal)
    *parents, key = [int(part) if part.isdigit() else part for part in place.split(".")]
    holder = reduce(getitem, parents, tree)
    if value is GONE:
        del holder[key]
    else:
        holder[key] = value
    return msgspec.json.Encoder(decimal_format="number").encode(tree)


@pytest.mark.parametrize("kind", FORMAT_2)
def test_a_format_2_file_loads_and_saves_to_the_same_bytes(read, tmp_path, kind):
    read(FILES[kind]).save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == FILES[kind]


@pytest.mark.parametrize("kind", KINDS)
def test_a_format_1_file_keeps_every_field_and_every_q(read, kind):
    trace = read(FILES[kind])
    old, new = (json.loads(content, parse_float=Decimal) for content in (FILES[kind], encode(trace)))
    assert (new["version"], trace.zero, trace.has_bias, trace.is_textbook) == (2, "positive", True, False)
    assert all(new[field] == old[field] for field in ("dataset", "scaling", "start", "steps", "result"))
    assert (old["settings"] or {}).items() <= (new["settings"] or {}).items()
    assert read(encode(trace)) == trace


def test_a_format_1_run_of_rosenblatts_rule_keeps_its_convention(read):
    trace = perceptron.train("and", textbook=True, zero="positive")
    tree = json.loads(encode(trace)) | {"version": 1}
    del tree["ending"], tree["loop"], tree["name"], tree["settings"]["zero"]
    old = read(json.dumps(tree).encode())
    assert (old.zero, old.start.q, old.steps, old.ending) == ("positive", 3, trace.steps, "solved")


def test_a_format_1_loop_gets_its_last_state_and_is_still_counted_exactly(read):
    # Point 2 lies next to this line, on its wrong side. A loop of format 2 would have it on the line.
    last = {"point": None, "predicted": None, "weight": None, "q": 1, "flip": None}
    last["weights"] = [Decimal("-1e-17"), -1, Decimal("0.99999999999999999")]
    tree = json.loads(FILES["recorded"], parse_float=Decimal)
    trace = read(edited("recorded", "steps", [*tree["steps"], last]))
    assert (trace.result.step, trace.result.q, trace.best.step, trace.best.q) == (5, 1, 4, 0)


@pytest.mark.parametrize("kind", ["plain", "scaled", "textbook", "gradient"])
def test_the_settings_are_enough_to_train_it_again(read, kind):
    trace = read(FILES[kind])
    assert run(trace.dataset, trace.settings, trace.scaling) == trace


def test_the_same_input_gives_the_same_bytes_however_it_is_spelt(read):
    assert encode(perceptron.train(learning_rate="0.200")) == encode(read(FILES["plain"]))
    spellings = [(10, 2), (3, 0)], [("1e1", 2.0), (Decimal("3.00"), -0.0)]
    assert len({encode(perceptron.train(points, [-1, 1])) for points in spellings}) == 1


def test_one_step_to_a_line():
    lines = [line.rstrip(",]") for line in encode(perceptron.train()).decode().splitlines() if line.startswith("  ")]
    assert [json.loads(line) for line in lines] == json.loads(FILES["plain"])["steps"]


def test_numbers_never_pass_through_a_float(read):
    long = Decimal("10." + "0" * 60 + "1")
    assert read(edited("plain", "dataset.points.0.0", long)).dataset.points[0][0] == long


@pytest.mark.parametrize("place", ["name", "dataset.source", "settings.zero", "steps.3.loss", "result.extra"])
def test_keys_that_format_1_did_not_know_are_ignored(read, place):
    assert read(edited("plain", place, {"any": [1, None]})) == perceptron.train()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_that_an_editor_saved_again(read, encoding):
    text = json.dumps(json.loads(FILES["scaled"]), indent=2, sort_keys=True, ensure_ascii=False)
    assert read(text.replace("\n", "\r\n").encode(encoding)) == read(FILES["scaled"])


FAULTS = [
    ("plain", "format", "other", "not a trace"),
    ("plain", "format", "perceptron-traces", '"format" is'),
    ("plain", "version", 3, '"version" is 3.*Upgrade'),
    ("plain", "version", 0, '"version" is 0'),
    ("plain", "steps", GONE, "missing required field `steps`"),
    ("plain", "dataset.labels.9", GONE, '10 "points" but 9 "labels"'),
    ("plain", "dataset.labels.0", 0, r"labels\[0\]"),
    ("plain", "dataset.labels", [1] * 10, "both -1 and 1"),
    ("plain", "dataset.points.2", [1, 2, 3], r"points\[2\]"),
    ("plain", "dataset.points.2.0", Decimal("1e999"), '"points" has 1E'),
    ("plain", "dataset.classes", ["one"], "classes"),
    ("plain", "settings.rule", "adam", "settings.rule"),
    ("plain", "settings.max_steps", -1, '"max_steps"'),
    ("plain", "settings.learning_rate", "NaN", '"settings" has NaN'),
    ("plain", "start.q", 7, '"start": "q" is 7, but its weights give Q = 8'),
    ("plain", "steps.0.q", 7, 'step 1: "q" is 7'),
    ("plain", "steps.1.q", 8, 'step 2: "q" is 8'),
    ("plain", "steps.1.q", GONE, "step 2: .*`q`"),
    ("plain", "steps.1.point", 10, 'step 2: "point" is 10'),
    ("plain", "steps.1.point", -1, 'step 2: "point" is -1'),
    ("plain", "steps.1.point", None, 'step 2: "predicted" is given'),
    ("plain", "steps.1.predicted", 1, 'step 2: "predicted" is 1'),
    ("plain", "steps.1.weight", 3, r"step 2: .*\.weight"),
    ("plain", "steps.1.weights", [1, 2], r"step 2: .*\.weights"),
    ("plain", "steps.1.weights.0", "sNaN", 'step 2: "weights" has sNaN'),
    ("plain", "steps.3.flip.q", 4, 'step 4: the "q" of "flip" is 4'),
    ("plain", "steps.3.flip.weights.2", 3, 'step 4: the "weights" of "flip"'),
    ("plain", "steps.3.flip", None, "step 5: |step 6: "),
    ("plain", "steps.18", GONE, '"result": "step"'),
    ("plain", "result.q", 1, '"result": "q"'),
    ("plain", "result.weights.0", 9, '"result": "weights" is not'),
    ("recorded", "result.weights.2", Decimal("0e-999999999"), '"result": "weights" has'),
    ("scaled", "scaling.factor.0", 0, '"factor" must be above 0'),
    ("scaled", "scaling", None, '"start": "q"|step 1'),
    ("textbook", "settings.zero", "positive", '"start": "q" is 4'),
    ("textbook", "settings.rule", "adam", '"rule" must be one of'),
    ("textbook", "settings.bias", False, "step 1: the bias is not 0"),
    ("textbook", "settings", None, '"settings" and "loop"'),
    ("textbook", "steps.0.predicted", 1, 'step 1: "predicted" is 1.*no answer'),
    ("textbook", "ending", "converged", '"ending"'),
    ("gradient", "steps.1.loss", 9, 'step 2: "loss" is 9'),
    ("gradient", "start.loss", GONE, '"start": "loss" is missing'),
    ("gradient", "result.step", 1, "not that of the last state"),
    ("loop", "loop.zero", "mistake", '"q" is'),
    ("loop", "loop.sum_type", "float8", "sum_type"),
    ("loop", "ending", "solved", '"ending"'),
]


@pytest.mark.parametrize(("kind", "place", "value", "message"), FAULTS, ids=[fault[1] for fault in FAULTS])
def test_an_inconsistent_file_names_the_step_or_field(read, kind, place, value, message):
    with pytest.raises(InputError, match=rf"run\.json: .*({message})"):
        read(edited(kind, place, value))


def test_a_newer_file_is_told_so_whatever_else_has_changed(read):
    with pytest.raises(InputError, match="Upgrade"):
        read(b'{"steps": "elsewhere", "format": "perceptron-trace", "version": 3}')


@pytest.mark.parametrize(
    ("line", "place"),
    [(2, '"dataset"'), (3, '"settings"'), (5, '"start"'), (7, "step 1"), (25, "step 19"), (26, '"result"')],
)
def test_a_cut_file_names_where_it_ends(read, line, place):
    with pytest.raises(InputError, match=f"cut short or damaged in {place}, on line {line} "):
        read(b"\n".join(FILES["plain"].splitlines()[:line])[:-9])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"1,2,a\n", "not a trace"),
        (FILES["plain"].replace(b"[-0.5, ", b"[NaN, "), "step 2, on line 8 near .*NaN"),
        (FILES["plain"].replace(b"beetle", b"\xff"), "damaged"),
        (FILES["plain"].replace(b"-0.5", b"1e" + b"9" * 30), "step 2"),
        (b'{"format": "perceptron-trace", "deep": ' + b"[" * 100_000, "damaged"),
    ],
    ids=range(6),
)
def test_a_damaged_file_says_what_is_wrong(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


numbers = st.decimals(-50, 50, places=2) | st.sampled_from(["1e-100", "-3e100", "0.1234567890123456789012345678901"])
tables = st.lists(st.tuples(numbers, numbers), min_size=2, max_size=6)
floats = st.floats(allow_nan=False, allow_infinity=False)
training = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 2**53),
        "rule": st.sampled_from(list(RULES)),
        "zero": st.sampled_from(["positive", "negative", "mistake"]),
        "no_bias": st.booleans(),
        "flip": st.sampled_from(["worse", "never", "better"]),
        "scale": st.sampled_from(["none", "standard"]),
        "max_steps": st.integers(0, 12),
        "class_names": st.sampled_from([None, ("жук", 'a "b" \\ 🐛')]),
    }
)


def alternating(points):
    return [(-1, 1)[index % 2] for index in range(len(points))]


@settings(max_examples=60)
@given(tables, training)
def test_a_trained_run_round_trips(read, points, options):
    trace = perceptron.train(points, alternating(points), **options)
    assert (loaded := read(encode(trace))) == trace
    assert encode(loaded) == encode(trace)


@settings(max_examples=60)
@given(tables, st.lists(st.tuples(floats, floats, floats, st.sampled_from([None, 0, 1])), max_size=5))
def test_a_recorded_loop_round_trips(read, points, steps):
    recorder = Recorder(points, alternating(points), weights=(0, 0), bias=0)
    for a, b, bias, point in steps:
        recorder.step((a, b), bias, point=point)
    assert read(encode(recorder.trace())) == recorder.trace()


TOKEN = re.compile(rb'"[^"]*"|[-+.\w]+|\S')
HOSTILE = [b"", b"null", b"true", b"[]", b"{}", b"0", b"-1", b"2", b"1.5", b"9" * 40, b"1e999", b"0e-999999999"]
HOSTILE += [b'"NaN"', b'"sNaN"', b'"-Infinity"', b'"text"', b'"\\ud800"', b"\xff", b"\0", b"[", b'"', b","]
changes = st.lists(st.tuples(st.integers(0, 2000), st.sampled_from(HOSTILE)), min_size=1, max_size=2)


@settings(max_examples=800)
@given(st.sampled_from(list(FILES)), changes, st.none() | st.integers(0, 3000))
def test_any_damage_gives_a_usable_trace_or_a_refusal(read, kind, changes, cut):
    tokens = TOKEN.findall(FILES[kind])
    values = [index for index, token in enumerate(tokens[:-1]) if token not in b"[]{},:" and tokens[index + 1] != b":"]
    for index, token in changes:
        tokens[values[index % len(values)]] = token
    try:
        trace = read(b"".join(tokens)[:cut])
    except InputError as error:
        assert "run.json: " in str(error)
    else:
        assert f"Q = {trace.result.q}" in summary(trace)
        assert len(list(step_rows(trace))) == 2 + len(trace.steps) + len(trace.flips)
        assert read(encode(trace)) == trace


@pytest.mark.parametrize("content", ['[{"x": 1, "y": 2}]', '{"x": [1], "format": "csv"}', '{"a": 1}\n{"a": 2}'])
def test_other_json_is_neither_taken_for_a_trace_nor_replaced(tmp_path, content):
    path = tmp_path / "data.json"
    path.write_text(content)
    assert not looks_like_trace(path)
    with pytest.raises(InputError, match="not a trace, and would be overwritten"):
        perceptron.train().save(path)
    assert path.read_text() == content


def test_a_trace_is_known_wherever_its_format_is_named(tmp_path):
    tree = json.loads(encode(perceptron.train("blobs")))
    (tmp_path / "sorted.txt").write_text(json.dumps(tree, indent=8, sort_keys=True), "utf-16")
    assert looks_like_trace(tmp_path / "sorted.txt")


def test_no_module_of_the_package_imports_itself_through_others():
    graph = {}
    for path in Path(perceptron.trace.__file__).parent.glob("*.py"):
        graph[path.stem] = re.findall(r"perceptron\.trace(?:\.| import )(\w+)", path.read_text("utf-8"))
    assert "file" in graph["model"]
    TopologicalSorter(graph).prepare()
