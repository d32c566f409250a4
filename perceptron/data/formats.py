"""A file's bytes, by the reader for its format. The content decides, not the suffix."""

import json
import locale
import re
import sys
from itertools import islice

from perceptron.data.delimited import read_delimited
from perceptron.data.memory import read_memory
from perceptron.data.table import MAX_LINES, Grid, Stored, Table, listed, refuse_options, require_size, shortened
from perceptron.files import read_bytes
from perceptron.limits import MAX_TABLE_BYTES
from perceptron.messages import InputError, note

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp1252")

_NOT_READ = "this format is not read. Save it as CSV, TSV, JSON records, or .xlsx without a password."
_ZIP, _ZIP_END = b"PK\x03\x04", b"PK\x05\x06"
# Other archives, NumPy, MATLAB, Parquet and .xls can pass for text.
_OTHER_BINARY = (_ZIP, b"\x93NUMPY", b"MATLAB 5", b"MATLAB 7", b"PAR1", b"\xd0\xcf\x11\xe0")
_ARFF_OR_LIBSVM = re.compile(r"^(@relation\s|[-+\d.]+([ \t]+\d+:[-+\d.e]+)+\s*$)", re.IGNORECASE | re.MULTILINE)
_JSON = re.compile(r'\s*(\[\s*[\[\]{]|\{\s*")')


def read_file(path: str, sheet: str | int | None, encoding: str | None) -> Grid | Table:
    if path == "-":
        origin, content = "standard input", _read_stdin()
    else:
        origin, content = path, read_bytes(path, MAX_TABLE_BYTES)
    # An archive that is cut short is likeliest to have been a workbook.
    if content.startswith(_ZIP) and (b"xl/workbook.xml" in content or _ZIP_END not in content):
        from perceptron.data.workbook import read_workbook

        refuse_options(f"{origin}, which is a workbook", encoding=encoding)
        return read_workbook(content, origin, sheet)
    if content.startswith(_OTHER_BINARY):
        raise InputError(f"{origin}: {_NOT_READ}")
    refuse_options(f"{origin}, which is not a workbook", sheet=sheet)
    text = _decode(content, origin, encoding).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise InputError(f"{origin} is empty. Give it a row for each point.")
    if _ARFF_OR_LIBSVM.search(text[:20_000]):
        raise InputError(f"{origin}: {_NOT_READ}")
    if _JSON.match(text):
        return _read_json(text, origin)
    return read_delimited(text, origin)


def _read_stdin() -> bytes:
    if sys.stdin is None or sys.stdin.closed or sys.stdin.isatty():
        raise InputError("Nothing is piped to standard input. Pipe a table in, or give a file's name.")
    content = getattr(sys.stdin, "buffer", sys.stdin).read(MAX_TABLE_BYTES + 1)
    if len(content) > MAX_TABLE_BYTES:
        raise InputError(f"standard input: the table is larger than the limit of {MAX_TABLE_BYTES // 1_000_000} MB.")
    return content.encode() if isinstance(content, str) else bytes(content)


def _decode(content: bytes, origin: str, given: str | None) -> str:
    import chardet

    candidates = (*ENCODINGS, locale.getencoding())
    encoding = given or chardet.detect(content, include_encodings=candidates, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"{origin}: {_NOT_READ}")
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{origin}, line {line}: byte 0x{content[error.start]:02X} is not {encoding}. "
            "Give the file's own --encoding, or save it as UTF-8."
        ) from None
    except (LookupError, TypeError, ValueError):
        raise InputError(f"--encoding {encoding!r} is not known. Try utf-8, utf-16, cp1251 or cp1252.") from None
    if not given and not encoding.lower().startswith(("ascii", "utf")):
        words = (word[0] for word in re.finditer(r'[^\s,;"]+', text) if not word[0].isascii())
        names = [shortened(name) for name in dict.fromkeys(islice(words, 1000))]
        note(f"{origin}: read as {encoding}, with the names {listed(names)}. If they look wrong, give --encoding.")
    return text


def _read_json(text: str, origin: str) -> Table:
    require_size(origin, text.count("{") + text.count("["), most_rows=MAX_LINES)
    # JSON Lines becomes one list. No string in JSON holds a line break, so none is changed.
    joined, breaks = re.subn(r"}(?=[ \t]*\n\s*{)", "},", text)
    try:
        value = json.loads(f"[{joined}]" if breaks else text, parse_float=Stored, parse_int=Stored)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{origin}: this is not valid JSON: {error}. Correct it, or save it as CSV.") from None
    return read_memory(value, origin)
