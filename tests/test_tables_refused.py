"""A file that cannot be read gets a message with the place, the value and the way out."""

import io
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_tables import BODY, CLEAN, ROWS, THREE_CLASSES, WORDS, workbook, writer

from perceptron.data import formats
from perceptron.data.source import load_dataset
from perceptron.limits import MAX_POINTS, MAX_TABLE_BYTES
from perceptron.messages import InputError


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    return writer(tmp_path_factory.mktemp("tables"))


REFUSALS = [
    ("", {}, "table.csv is empty"),
    ("width,length,kind\n", {}, "no line has numbers"),
    ("1.5,2\n3,4\n", {}, "too few columns"),
    (CLEAN.replace("25,30", "25,tall"), {}, 'line 4, column "length": "tall" is not a plain number'),
    (CLEAN.replace("10.5,1250", "ten,many"), {}, 'line 2, column "width": "ten"'),
    (BODY.replace("10.5", "about 10"), {}, 'line 1, column 1: "about 10"'),
    (CLEAN.replace("25,30", "25,-inf"), {}, 'line 4, column "length": "-inf" is not a finite'),
    (CLEAN.replace("25,30", "25,1e999"), {}, 'line 4, column "length": 1e999 is outside'),
    (CLEAN.replace("25,30", "25,10²"), {}, '"10²" is not a plain number'),
    (CLEAN.replace("60.5", '"60,5"'), {}, 'line 5, column "length": "60,5" has a decimal comma'),
    (CLEAN.replace("1250", "1,250"), {}, "line 2: .* has 4 cells, but the table has 3"),
    (CLEAN.replace("25,30", "25").replace(",", " "), {}, "line 4: .* has 2 cells"),
    (CLEAN.replace("25,30", '25,"30'), {}, "line 4: cannot split"),
    ('a,b,c\n"1,234",2,u\n5,6,v\n', {}, 'line 2, column "a": "1,234" may be 1234 or 1.234'),
    ("33,81 32,35 0\n11,87 38,39 1\n", {}, "line 2: the commas in .* may be decimal commas"),
    ("a;b;c\n1.234;2;u\n5;6;v\n", {}, '"1.234" may be 1234 or 1.234'),
    (
        "who,a,b,fate\n" + "".join(f"p{n}x,{n},{n * n},{fate}\n" for n, fate in enumerate(["no", "yes"] * 3 + ["yse"])),
        {},
        'any of columns "who", "fate" may hold the classes.*--label fate',
    ),
    (CLEAN.replace("moth", "bee"), {}, r"only one class \(bee\)"),
    (THREE_CLASSES, {"x": 1, "y": 2}, r"3 classes \(cat, dog, eel in line 6\).*\n.*--classes cat,dog"),
    (THREE_CLASSES, {"classes": "cat,dog"}, "for example: --x a --y b"),
    ("a,b,sex,kind\n3,2,f,u\n5,6,m,v\n7,8,m,u\n", {}, '"sex", "kind" may hold the classes.*--label kind'),
    ("a,b,c\n5,,u\n3,4,v\n", {"label": "c"}, "only one class .* a row with both numbers"),
    (CLEAN, {"x": "depth"}, 'no column "depth". Give --x one of "width", "length", "kind"'),
    (CLEAN, {"y": 0}, "number from 1 to 3"),
    (CLEAN, {"x": 1, "y": "width"}, "chosen twice"),
    ("a,a,c\n" + BODY, {"x": "a"}, 'more than one column "a".* a number from 1'),
    (CLEAN, {"classes": "bee,ant"}, r'no class "ant".*\(moth, bee\)'),
    (CLEAN, {"classes": "1,1.0"}, "twice"),
    (CLEAN, {"axis_names": "a,b,c"}, "--axis-names takes two names"),
    (CLEAN, {"sheet": 1}, "--sheet does not apply"),
    (CLEAN, {"labels": WORDS}, "labels does not apply"),
    (CLEAN, {"encoding": "klingon"}, "--encoding 'klingon' is not known"),
    (CLEAN.encode() + b"1,2,\xff", {"encoding": "utf-8"}, "line 6: byte 0xFF is not utf-8"),
    (workbook({"A": ROWS, "B": ROWS}), {}, 'several sheets.*--sheet "A"'),
    (workbook({"A": ROWS}), {"sheet": "C"}, "no sheet"),
    (workbook({"A": [*ROWS, ("#DIV/0!", 1, "bee")]}), {}, 'sheet "A", row 5, column 1: "#DIV/0!"'),
    (workbook({"A": ROWS})[:500], {}, "cannot read it as a workbook"),
    (workbook({"A": [*ROWS, *[()] * 5000, {"XFD": 1}]}), {}, "reaches to XFD5005"),
    ("[" + "[1,2,0]," * 4 * MAX_POINTS, {}, "more rows than the limit"),
    ("1,2,a\n" * 4 * MAX_POINTS, {}, "limit of 200,000 points"),
]


@pytest.mark.parametrize(("content", "options", "message"), REFUSALS, ids=[case[2] for case in REFUSALS])
def test_a_refusal_names_the_place_and_the_value(write, content, options, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write(content), **options)


def test_a_workbook_that_inflates_is_refused(write):
    content = io.BytesIO(workbook({"A": ROWS}))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", bytes(MAX_TABLE_BYTES))
    with pytest.raises(InputError, match="unpacked, it is larger"):
        load_dataset(write(content.getvalue()))


def test_standard_input_is_bounded(monkeypatch):
    monkeypatch.setattr(formats, "MAX_TABLE_BYTES", 10)
    monkeypatch.setattr(sys, "stdin", io.StringIO(CLEAN))
    with pytest.raises(InputError, match="larger than the limit"):
        load_dataset("-")
    assert sys.stdin.tell() == 11


FRAGMENTS = st.sampled_from([*"012,,;\t \n\n\r\"'.-#\0\\aя", "1,2,a\n", "3,4,b\n", "1e400", "NA", "sep=", "x,y,z\n"])


@settings(max_examples=120)
@given(st.binary(max_size=60) | st.lists(FRAGMENTS, max_size=30).map("".join))
def test_any_bytes_give_a_dataset_or_a_refusal(write, content):
    try:
        dataset = load_dataset(write(content))
    except InputError as error:
        assert "table.csv" in str(error)
    else:
        assert set(dataset.labels) == {-1, 1}
        assert len(dataset.points) == len(dataset.labels)
