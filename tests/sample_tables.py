"""One small table, and ways to save it."""

import io
from decimal import Decimal

import openpyxl

from perceptron.data.dataset import Dataset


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


def writer(folder):
    path = folder / "table.csv"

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
