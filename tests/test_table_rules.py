"""The rules by which a table is read, each on inputs that a guess would get wrong."""

import io
import json
import locale

import numpy as np
import pandas as pd
import pytest
from sample_tables import EXPECTED, HEADER, PAIRS, ROWS, WORDS, points, workbook, writer

from perceptron.data.source import load_dataset, read_number_columns
from perceptron.messages import InputError

ABC = {"x": "a", "y": "b", "label": "c"}
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


@pytest.fixture
def write(tmp_path):
    return writer(tmp_path)


def test_a_class_called_average_is_data_however_late_it_comes(write):
    rows = [f"{grade},{n}.5,{n % 7}\n" for grade in ("good", "poor", "average") for n in range(200)]
    path = write("grade,hours,score\n" + "".join(rows))
    with pytest.raises(InputError, match=r"3 classes \(good, poor, average\)"):
        load_dataset(path)
    assert load_dataset(path, classes="good,average").labels == (-1,) * 200 + (1,) * 200


def test_a_lone_total_at_the_foot_is_not_data(write, caplog):
    assert load_dataset(write("c,a,b\np,5,2\nq,3,4\nTotal,8,6\n")).points == points((5, 2), (3, 4))
    assert "(line 4)" in caplog.text


def test_a_row_that_starts_with_a_hash_is_data_if_it_has_features_and_a_label(write):
    assert load_dataset(write("tag,a,b,c\n# 1,1,2,p\n2,2,3,p\n3,5,6,q\n"), **ABC).labels == (-1, -1, 1)
    commented = write('a,b,c\n# 1,2,0\n# a "note, "too\n2,3,0\n5,6,1\n')
    assert load_dataset(commented).points == points((2, 3), (5, 6))


def test_only_the_chosen_columns_decide_how_numbers_are_spelled(write):
    path = write('a,b,tags,c\n1.234,2.345,"1,2",p\n2.100,3.500,3,q\n')
    assert load_dataset(path, **ABC).points == points((1.234, 2.345), (2.1, 3.5))
    assert load_dataset(path, x="a", y="tags", label="c").points == points((1234, 1.2), (2100, 3))


@pytest.mark.parametrize(
    ("content", "features"),
    [
        ("age,index,risk\n32,21.5,low\n45,22.8,low\n50,31.2,high\n", ("age", "index")),
        ("NO,NO2,air\n12,30,good\n15,28,good\n80,70,bad\n", ("NO", "NO2")),
        ("id,a,c\n1,30,p\n2,28,p\n3,70,q\n", ("id", "a")),
        ("a,b,c\n4,1,p\n9,1,p\n3,1,q\n", ("a", "b")),
        ("bias,len,wid,label\n1,1.2,3.4,-1\n1,1.5,3.9,-1\n1,4.4,1.1,1\n", ("len", "wid")),
        ("No,x0,p,q,out\n1,1,0,0,0\n2,1,0,1,0\n3,1,1,0,0\n4,1,1,1,1\n", ("p", "q")),
        ("a,id,b,c\n4,7.0,1,p\n9,8.0,2,p\n3,9.0,5,q\n", ("a", "b")),
        (",a,b,c\n17,4,1,p\n3,9,2,p\n8,3,5,q\n", ("a", "b")),
    ],
)
def test_row_numbers_and_constants_are_passed_over_only_when_two_others_are_left(write, content, features):
    assert load_dataset(write(content)).features == features


@pytest.mark.parametrize(
    "content",
    [
        "age,index,mass,c\n32,21.5,60,p\n45,22.8,70,p\n50,31,80,q\n",
        "x,a,b,c\n1,5,2,p\n2,6,9,q\n3,1,1,q\n",
        "id,a,b,c\n1,5 kg,2,p\n2,6 kg,9,p\n3,7 kg,4,q\n",
    ],
)
def test_a_column_that_may_be_a_feature_is_asked_about(write, content):
    with pytest.raises(InputError, match=r"--x \w+ --y \w+"):
        load_dataset(write(content))


def test_a_constant_label_is_not_swapped_for_a_feature(write):
    with pytest.raises(InputError, match="--label"):
        load_dataset(write("a,b,c\n5,2,0\n3,4,0\n"))


JSON = {
    "records": json.dumps(RECORDS, indent=1),
    "utf-16": json.dumps(RECORDS).encode("utf-16"),
    "lines": "".join(json.dumps(record) + "\r\n" for record in RECORDS),
    "gaps": json.dumps([{"width": 1}, *RECORDS, {"width": float("nan"), "length": None, "kind": "bee"}]),
    "rows": json.dumps([HEADER, *ROWS]),
}


@pytest.mark.parametrize("form", JSON)
def test_json_is_a_table(write, form):
    assert repr(load_dataset(write(JSON[form]))) == repr(EXPECTED)


def test_broken_json_names_its_line(write):
    with pytest.raises(InputError, match=r"not valid JSON.* line 2"):
        load_dataset(write('[{"a": 1},\n{a: 2}]'))


def saved(save):
    save(file := io.BytesIO(), np.array(PAIRS))
    return file.getvalue()


OTHER_FORMATS = {
    "arff": "% bugs\n@RELATION bugs\n@attribute len numeric\n@data\n1.2,3.4,moth\n4.4,1.1,bee\n",
    "libsvm": "-1 1:1.2 2:3.4\n+1 1:5.1\n",
    "npy": saved(np.save),
    "npz": saved(np.savez),
    "matlab": b"MATLAB 5.0 MAT-file, Platform: posix".ljust(124) + b"\x00\x01IM",
    "xls": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100),
    "other": bytes(range(256)),
}


@pytest.mark.parametrize("form", OTHER_FORMATS)
def test_another_format_gets_the_list_of_ours(write, form):
    with pytest.raises(InputError, match=r"table\.csv: this format is not read.* CSV.* JSON.* \.xlsx"):
        load_dataset(write(OTHER_FORMATS[form]))


def test_a_number_in_a_workbooks_header_has_no_decimals(write):
    assert load_dataset(write(workbook({"A": [(2023, 2024, "kind"), *ROWS]})), label="kind").features == (
        "2023",
        "2024",
    )


class LazyFrame:
    """Like Arrow's table and Polars' lazy frame, it has `columns` that it cannot be indexed by."""

    columns = HEADER


def test_an_unsupported_object_is_refused():
    with pytest.raises(InputError, match="cannot read a LazyFrame"):
        load_dataset(LazyFrame())


def test_the_systems_code_page_is_tried_and_the_names_are_shown(write, monkeypatch, caplog):
    path = write("长度,宽度,类别\n1.2,3.4,飞蛾\n1.5,3.9,飞蛾\n4.4,1.1,蜜蜂\n5.1,0.7,蜜蜂\n".encode("gbk"))
    monkeypatch.setattr(locale, "getencoding", lambda: "cp936")
    dataset = load_dataset(path)
    assert (dataset.features, set(dataset.classes)) == (("长度", "宽度"), {"飞蛾", "蜜蜂"})
    assert "长度, 宽度, 类别, 飞蛾, 蜜蜂" in caplog.messages[0]


def test_columns_named_y_and_x_can_keep_their_order():
    frame = pd.DataFrame(PAIRS, columns=["y", "x"])
    assert load_dataset(frame, WORDS).points == tuple((x, y) for y, x in EXPECTED.points)
    kept = load_dataset(frame, WORDS, keep_order=True)
    assert (kept.features, kept.points) == (("y", "x"), EXPECTED.points)


def test_a_caller_can_insist_on_every_row():
    assert load_dataset([HEADER, *ROWS], every_row=True) == EXPECTED
    with pytest.raises(InputError, match="rows were left out"):
        load_dataset([HEADER, (None, 1, "bee"), *ROWS], every_row=True)


def test_a_log_is_read_as_its_columns_of_numbers(write):
    log = write("step;w1;phase;loss\n0;-1,5;start;\n;;;\n1;2;run;0,25\n")
    assert read_number_columns(log) == {"step": [0, 1], "w1": [-1.5, 2], "loss": [None, 0.25]}
    assert read_number_columns(write("5 6\n7 8\n")) == {"1": [5, 7], "2": [6, 8]}
    with pytest.raises(InputError, match="have one name"):
        read_number_columns(write("w,w\n5,6\n"))
