"""Files as people save them give the same data set as a clean one."""

import csv
import io
import sys
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_tables import (
    BODY,
    CLEAN,
    EXPECTED,
    HEADER,
    PAIRS,
    ROWS,
    THREE_CLASSES,
    UNNAMED,
    points,
    workbook,
    writer,
)

from perceptron.data.dataset import Dataset
from perceptron.data.source import load_dataset, read_points


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    return writer(tmp_path_factory.mktemp("tables"))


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


def test_a_long_table_is_read_to_its_end(write):
    path = write("".join(f"{n}.5,{n % 977},{n % 2}\n" for n in range(20_000)))
    dataset = load_dataset(path)
    assert (len(dataset.points), dataset.points[-1]) == (20_000, (Decimal("19999.5"), 19_999 % 977))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Length,mass,width\n2,9,1.5\n,,\n4,9,3\n", {}),
        ("1.5,2\nNA,7\n3,4\n", {}),
        ("width,length,c\n9,2,1.5\n9,7,\n9,4,3\n", {"x": "c"}),
    ],
)
def test_new_points_stay_in_line_with_their_rows(write, content, options):
    first, last = points((1.5, 2), (3, 4))
    assert read_points(write(content), ("width", "length"), **options) == [first, None, last]


COORDINATES = st.integers(-999, 99_999).map(Decimal) | st.decimals(-9999, 9999, places=2)


@settings(max_examples=120)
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
