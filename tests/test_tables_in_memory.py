"""Data that is not in a file: lists, arrays, frames and the built-in sets."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sample_tables import EXPECTED, HEADER, PAIRS, ROWS, UNNAMED, WORDS

from perceptron.data.source import is_builtin, load_dataset, read_points
from perceptron.limits import MAX_POINTS
from perceptron.messages import InputError

FRAME = pd.DataFrame(ROWS, columns=HEADER)


@pytest.mark.parametrize(
    ("source", "labels", "expected"),
    [
        (PAIRS, WORDS, UNNAMED),
        (np.array(PAIRS, dtype=np.float32), np.array(WORDS)[:, None], UNNAMED),
        (np.ma.masked_equal([*PAIRS, (99, 1)], 99), [*WORDS, "bee"], UNNAMED),
        ([*ROWS, (None, 1, "bee"), (1, float("nan"), "bee")], None, UNNAMED),
        (pd.DataFrame(ROWS), None, UNNAMED),
        ([HEADER, *ROWS], None, EXPECTED),
        (FRAME, None, EXPECTED),
        (FRAME.convert_dtypes().reindex(range(5)), None, EXPECTED),
        (FRAME[["width", "length"]], FRAME["kind"], EXPECTED),
        (FRAME.to_dict("list"), None, EXPECTED),
        (FRAME.to_dict("records"), None, EXPECTED),
        (EXPECTED, None, EXPECTED),
    ],
)
def test_data_in_memory_reads_like_a_file(source, labels, expected):
    assert repr(load_dataset(source, labels)) == repr(expected)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (PAIRS, {"labels": [0, 1]}, "4 points and 2 labels"),
        (PAIRS, {"labels": "kind"}, "labels must be a list"),
        (PAIRS, {"labels": WORDS, "label": 1}, "--label does not apply"),
        ([(1, 2), (3,)], {"labels": [0, 1]}, "row 2: it has 1 value"),
        ([(1, 2), (3, np.inf)], {"labels": [0, 1]}, "row 2, column 2: inf is not a finite"),
        ([1, 2], {}, "row 1 must be a row"),
        (None, {}, "must be a file's name"),
        ([], {}, "empty"),
        (np.zeros((MAX_POINTS + 1, 3)), {}, "limit"),
        (ROWS, {"encoding": "utf-8"}, "--encoding does not apply"),
        ("xor", {"x": 1}, "--x does not apply to the built-in set"),
        ("insect", {}, "built-in sets: insects"),
    ],
)
def test_other_sources_are_refused_with_the_cause(source, options, message):
    with pytest.raises(InputError, match=message):
        load_dataset(source, **options)


def test_a_built_in_set_takes_new_names(tmp_path):
    dataset = load_dataset("xor", class_names='"no, never",yes', axis_names=["p", "q"])
    assert (dataset.classes, dataset.features, dataset.builtin) == (("no, never", "yes"), ("p", "q"), "xor")
    assert [is_builtin(source) for source in ("xor", "./xor", tmp_path / "xor", ROWS)] == [True, False, False, False]


def test_a_built_in_set_imports_no_table_library():
    code = "import sys; from perceptron.data.source import load_dataset; load_dataset(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"chardet", "clevercsv", "python_calamine", "pandas"} & set(modules)


def test_new_points_from_memory():
    assert read_points(FRAME, ("length", "width")) == [(y, x) for x, y in EXPECTED.points]
    assert read_points([(None, None), (1, 2)], ("a", "b")) == [None, (1, 2)]
    assert read_points([], ("a", "b")) == []
    with pytest.raises(InputError, match=r'are 1, 2, 3\. Say with --x which is "a", and with --y which is "b"'):
        read_points([(5, 2, 3)], ("a", "b"))
