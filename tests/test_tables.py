import csv
import io
import subprocess
import sys
import time
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron.data import source as source_module
from perceptron.data.dataset import Dataset
from perceptron.data.source import is_builtin, load_dataset, read_points
from perceptron.limits import MAX_POINTS, MAX_TABLE_BYTES
from perceptron.messages import InputError


def points(*pairs):
    return tuple((Decimal(str(x)), Decimal(str(y))) for x, y in pairs)


HEADER = ("width", "length", "kind")
ROWS = [(10.5, 1250, "moth"), (20, -30.25, "bee"), (25, 30, "bee"), (7, 60.5, "moth")]
PAIRS, WORDS = [row[:2] for row in ROWS], [row[2] for row in ROWS]
BODY = "".join(f"{x},{y},{label}\n" for x, y, label in ROWS)
CLEAN = "width,length,kind\n" + BODY
EXPECTED = Dataset(points(*PAIRS), (1, -1, -1, 1), ("width", "length"), ("bee", "moth"), None)
UNNAMED = Dataset(EXPECTED.points, EXPECTED.labels, ("x", "y"), EXPECTED.classes, None)
THREE_CLASSES = "a,b,c,kind\n1.5,2,3,cat\n4,5,6,cat\n7,8,9,dog\n3,2,1,dog\n6,5,4,eel\n"


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def write(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def workbook(sheets, merge=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(content := io.BytesIO())
    return content.getvalue()


def numbered(name, first):
    return f"{name}width,length,kind\n" + "".join(f"{n},{line}\n" for n, line in enumerate(BODY.split(), first))


SAME = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "mac line ends": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("bee\n", "bee\n\n,,\n  \n") + ",,\n",
    "title": "Insects of 2024\n\n" + CLEAN,
    "export details": "Rows,4\nMade by,me\n" + CLEAN,
    "groups and units": "size,,\nwidth,length,kind\nmm,mm,\n" + BODY,
    "footer": CLEAN + "Source: my garden\n",
    "comments": "# measured, twice\n" + CLEAN + "# 1,2,bee\n",
    "numpy header": "# " + CLEAN.replace(",", " "),
    "joined files": CLEAN.replace("25,30", "\ufeffwidth,length,kind\n25,30"),
    "pandas index": numbered(",", 0),
    "named index": numbered("ID,", 101),
    "r index": numbered("", 1),
    "total": numbered("ID,", 1) + "Total,62.5,1310.25,bee\n",
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "excel hint": "sep=|\n" + CLEAN.replace(",", "|"),
    "aligned": CLEAN.replace(",", "  \t ").replace("\n", " \n  "),
    "padded": CLEAN.replace(",", " , "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "label first": "".join(f"{c},{a},{b}\n" for a, b, c in [HEADER, *ROWS]),
    "label case": CLEAN.replace("30,bee", "30, BEE "),
    "spellings": CLEAN.replace("1250", "1.25E+3").replace("-", "−").replace("20,", "+20.00,"),
    "thousands commas": CLEAN.replace("1250", '"1,250"'),
    "thousands spaces": CLEAN.replace("1250", "1\u00a0250"),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1250", "1.250"),
    "nul": CLEAN.replace("bee", "bee\0"),
    "workbook": workbook({"Notes": [("Read me",)], "Data": [("Insects",), (), HEADER, *ROWS]}),
    "merged labels": workbook({"Data": [HEADER, *ROWS]}, merge="C3:C4"),
}


@pytest.mark.parametrize("form", SAME)
def test_a_table_as_people_save_it_reads_like_the_clean_one(write, form):
    assert repr(load_dataset(write(SAME[form]))) == repr(EXPECTED)


@pytest.mark.parametrize("top", ["", "Insects\n", "0,1,2\n"])
def test_without_a_header_the_features_are_x_and_y(write, top):
    assert load_dataset(write(top + BODY)) == UNNAMED


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert load_dataset("-") == EXPECTED


def test_windows_1251_is_read_and_named(write, caplog):
    path = write("ширина;длина;вид\n1,5;2;жук\n3;4;гусеница\n".encode("cp1251"))
    assert load_dataset(path).classes == ("гусеница", "жук")
    assert "1251" in caplog.text
    assert load_dataset(path, encoding="cp1252").classes != ("гусеница", "жук")


def test_choices_and_missing_values_are_said_aloud(write, caplog):
    assert load_dataset(write(CLEAN + "NA,1,bee\n2,,moth\n3,4,\n")) == EXPECTED
    assert [message.split(": ", 1)[1] for message in caplog.messages] == [
        'x is column "width", y is column "length" and the label is column "kind".',
        '"bee" is −1 and "moth" is +1. Swap them with --classes.',
        "left out 3 rows with a missing value (lines 6, 7, 8).",
    ]


def test_nothing_is_said_when_nothing_was_chosen(write, caplog):
    load_dataset(write(CLEAN), x="width", y=2, label="3", classes="bee,moth")
    load_dataset(PAIRS, [1, -1, -1, 1])
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("high", "low", "classes"),
    [
        ("+1", "-1.0", ("-1", "1")),
        ("10", "9", ("9", "10")),
        ("TRUE", "False", ("false", "true")),
        ("ИСТИНА", "ЛОЖЬ", ("ЛОЖЬ", "ИСТИНА")),
        ("Bee", "ant", ("ant", "Bee")),
        ("+", "-", ("-", "+")),
        ("some", "none", ("none", "some")),
    ],
)
def test_which_class_is_negative(write, high, low, classes):
    dataset = load_dataset(write(f"3,2,{high}\n5,4,{low}\n6,7,{high}\n"))
    assert (dataset.labels, dataset.classes) == ((1, -1, 1), classes)


def test_classes_filter_order_and_find_their_column(write, caplog):
    dataset = load_dataset(write(THREE_CLASSES), x="C", y="a", classes="DOG,cat")
    assert dataset == Dataset(
        points((3, 1.5), (6, 4), (9, 7), (1, 3)), (1, 1, -1, -1), ("c", "a"), ("dog", "cat"), None
    )
    assert "left out 1 row of other classes (eel in line 6)" in caplog.text


def test_a_truth_table_has_its_result_last(write):
    assert load_dataset(write("0,0,0\n0,1,0\n1,0,0\n1,1,1\n")).labels == (-1, -1, -1, 1)


def test_a_named_column_finds_a_header_of_numbers(write):
    assert load_dataset(write("2023,2024,kind\n" + BODY), label="kind").features == ("2023", "2024")


def test_a_sheet_is_chosen_and_its_numbers_are_never_ambiguous(write):
    path = write(workbook({"Old": ROWS, "New": [(1.234, "2,5", 1.0), (2.345, "3", 0.0)]}))
    expected = Dataset(points((1.234, 2.5), (2.345, 3)), (1, -1), ("x", "y"), ("0", "1"), None)
    assert load_dataset(path, sheet="new") == load_dataset(path, sheet=2) == expected


REFUSALS = [
    ("", {}, "table.csv is empty"),
    ("width,length,kind\n", {}, "no row has numbers; line 1"),
    ("1.5,2\n3,4\n", {}, "too few columns"),
    (CLEAN.replace("25,30", "25,tall"), {}, 'line 4, column "length": "tall" is not a plain number'),
    (CLEAN.replace("10.5,1250", "ten,many"), {}, 'line 2, column "width": "ten"'),
    (BODY.replace("10.5", "about 10"), {}, 'line 1, column 1: "about 10"'),
    (CLEAN.replace("25,30", "25,-inf"), {}, 'line 4, column "length": "-inf" is not a finite'),
    (CLEAN.replace("25,30", "25,1e999"), {}, 'line 4, column "length": 1e999 is outside'),
    (CLEAN.replace("25,30", "25,10²"), {}, '"10²" is not a plain number'),
    (CLEAN.replace("60.5", '"60,5"'), {}, 'line 5, column "length": "60,5" has a decimal comma'),
    (CLEAN.replace("1250", "1,250"), {}, "line 2: .* has 4 cells, but the header has 3"),
    (CLEAN.replace("25,30", "25").replace(",", " "), {}, "line 4: .* has 2 cells"),
    (CLEAN.replace("25,30", '25,"30'), {}, "line 4: cannot split"),
    ('a,b,c\n"1,234",2,u\n5,6,v\n', {}, 'line 2, column "a": "1,234" may be 1234 or 1.234'),
    ("33,81 32,35 0\n11,87 38,39 1\n", {}, "line 1: the commas in .* may be decimal commas"),
    ("a;b;c\n1.234;2;u\n5;6;v\n", {}, '"1.234" may be 1234 or 1.234'),
    (CLEAN.replace("moth", "bee"), {}, r"only one class \(bee\)"),
    (THREE_CLASSES, {"x": 1, "y": 2}, r"3 classes \(cat, dog, eel in line 6\).*\n.*--classes cat,dog"),
    (THREE_CLASSES, {"classes": "cat,dog"}, "for example: --x a --y b"),
    ("a,b,sex,kind\n3,2,f,u\n5,6,m,v\n7,8,m,u\n", {}, '"sex", "kind" each have two classes.*--label kind'),
    ("a,b,c\n5,,u\n3,4,v\n", {"label": "c"}, 'every row of class "u" lacks a number'),
    (CLEAN, {"x": "depth"}, 'no column "depth". Give --x one of "width", "length", "kind"'),
    (CLEAN, {"y": 0}, "number from 1 to 3"),
    (CLEAN, {"x": 1, "y": "width"}, "chosen twice"),
    ("a,a,c\n" + BODY, {"x": "a"}, "columns 1 and 2 are both named"),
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
    monkeypatch.setattr(source_module, "MAX_TABLE_BYTES", 10)
    monkeypatch.setattr(sys, "stdin", io.StringIO(CLEAN))
    with pytest.raises(InputError, match="larger than the limit"):
        load_dataset("-")
    assert sys.stdin.tell() == 11


def test_a_long_table_loads_quickly(write):
    path = write("".join(f"{n}.5,{n % 977},{n % 2}\n" for n in range(50_000)))
    start = time.process_time()
    assert len(load_dataset(path).points) == 50_000
    assert time.process_time() - start < 5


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


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Length,mass,width\n2,9,1.5\n,,\n4,9,3\n", {}),
        ("1.5,2\nNA,7\n3,4\n", {}),
        ("y,x\n2,1.5\n7,\n4,3\n", {}),
        ("width,length,c\n9,2,1.5\n9,7,\n9,4,3\n", {"x": "c"}),
    ],
)
def test_new_points_stay_in_line_with_their_rows(write, content, options):
    first, last = points((1.5, 2), (3, 4))
    assert read_points(write(content), ("width", "length"), **options) == [first, None, last]


def test_new_points_from_memory():
    assert read_points(FRAME, ("length", "width")) == [(y, x) for x, y in EXPECTED.points]
    assert read_points([(None, None), (1, 2)], ("a", "b")) == [None, (1, 2)]
    assert read_points([], ("a", "b")) == []
    with pytest.raises(InputError, match="--x 1 --y 2"):
        read_points([(5, 2, 3)], ("a", "b"))


QUICK = settings(derandomize=True, max_examples=120, deadline=None, database=None)
COORDINATES = st.integers(-999, 99_999).map(Decimal) | st.decimals(-9999, 9999, places=2)
FRAGMENTS = st.sampled_from([*"012,,;\t \n\n\r\"'.-#\0\\aя", "1,2,a\n", "3,4,b\n", "1e400", "NA", "sep=", "x,y,z\n"])


@QUICK
@given(
    pairs=st.lists(st.tuples(COORDINATES, COORDINATES), min_size=2, max_size=8),
    form=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", ",,"]),
    classes=st.sampled_from([("-1", "1"), ("no", "yes"), ("big cat", "dog, small"), ("жук", "оса")]),
    header=st.booleans(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_written_tables_round_trip(write, pairs, form, classes, header, encoding):
    rows = [[*(str(v).replace(".", form[1]) for v in pair), classes[n % 2]] for n, pair in enumerate(pairs)]
    csv.writer(text := io.StringIO(), delimiter=form[0]).writerows([HEADER] * header + rows)
    labels = tuple(n % 2 * 2 - 1 for n in range(len(pairs)))
    expected = Dataset(tuple(pairs), labels, HEADER[:2] if header else ("x", "y"), classes, None)
    assert load_dataset(write(text.getvalue().encode(encoding)), label=3) == expected


@QUICK
@given(st.binary(max_size=60) | st.lists(FRAGMENTS, max_size=30).map("".join))
def test_any_bytes_give_a_dataset_or_a_refusal(write, content):
    try:
        dataset = load_dataset(write(content))
    except InputError as error:
        assert "table.csv" in str(error)
    else:
        assert set(dataset.labels) == {-1, 1}
        assert len(dataset.points) == len(dataset.labels)
