"""A column's labels: which spellings are one class, and which class is −1."""

import shlex
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from perceptron.data.dataset import Label
from perceptron.data.spelling import lone_number
from perceptron.data.table import MISSING, Table, folded, listed, note_lines, quoted, shortened, tidy
from perceptron.messages import InputError, counted, note

# As labels, "none" and "-" are likelier to be a class than a gap.
_NO_LABEL = MISSING - {"none", "-"}
# These would come after their opposites in the alphabet.
_NEGATIVE = ("-", "−", "ложь")


def class_key(cell: str) -> str:
    """The same for 1, +1 and 1.0, and for a word in any letter case."""
    number = lone_number(cell)
    return folded(cell) if number is None else f"{number:f}"


def has_two_classes(cells: Sequence[str]) -> bool:
    keys = set()
    for cell in set(cells):
        if (key := class_key(cell)) not in _NO_LABEL:
            keys.add(key)
        if len(keys) > 2:
            break
    return len(keys) == 2


def has_classes(cells: Sequence[str], wanted: Sequence[str]) -> bool:
    return set(map(class_key, wanted)) <= set(map(class_key, set(cells)))


def read_labels(
    table: Table, column: int, wanted: tuple[str, str] | None, complete: Sequence[bool]
) -> tuple[dict[int, Label], tuple[str, str]]:
    """The label of each row that is kept, and the names of −1 and +1. Only `complete` rows have both numbers."""
    cells = table.columns[column]
    keys = {cell: class_key(cell) for cell in set(cells)}
    gaps = _NO_LABEL - set(map(class_key, wanted or ()))
    members: dict[str, list[int]] = {}
    for row, cell in enumerate(cells):
        if keys[cell] not in gaps:
            members.setdefault(keys[cell], []).append(row)
    pair = _wanted_pair(table, column, members, wanted) if wanted else _only_pair(table, column, members, complete)
    names = _name(cells, pair[0], members), _name(cells, pair[1], members)
    if not wanted and pair != ("-1", "1"):
        note(f"{table.origin}: {quoted(names[0])} is −1 and {quoted(names[1])} is +1. Swap them with --classes.")
    signs: dict[str, Label] = {pair[0]: -1, pair[1]: 1}
    labels = {row: signs[keys[cell]] for row, cell in enumerate(cells) if complete[row] and keys[cell] in signs}
    others = {key: rows for key, rows in members.items() if key not in signs} if wanted else {}
    _note_left_out(table, column, others, labels)
    for key, name in zip(pair, names, strict=True):
        if not any(row in labels for row in members[key]):
            raise InputError(
                f"{table.origin}: every row of class {quoted(name)} lacks a number, as in "
                f"{table.unit} {table.lines[members[key][0]]}. Fill them in, or choose other columns with --x and --y."
            )
    return labels, names


def _name(cells: Sequence[str], key: str, members: dict[str, list[int]]) -> str:
    """The commonest spelling, so that one slip does not reach the film."""
    if key in ("true", "false") or lone_number(key) is not None:
        return key
    spellings = Counter(cells[row] for row in members[key])
    return tidy(max(spellings, key=lambda cell: (spellings[cell], cell.isascii(), cell)))


def _order(key: str) -> tuple[bool, bool, Decimal, str]:
    number = lone_number(key)
    return key not in _NEGATIVE, number is None, number or Decimal(0), key.replace("ё", "е")


def _described(table: Table, column: int, members: dict[str, list[int]]) -> str:
    """The classes, with the place of any that has one row and so may be a slip."""
    return listed(
        [
            shortened(table.columns[column][rows[0]]) + f" in {table.unit} {table.lines[rows[0]]}" * (len(rows) == 1)
            for rows in list(members.values())[:9]
        ],
        8,
    )


def _wanted_pair(table: Table, column: int, members: dict[str, list[int]], wanted: tuple[str, str]) -> tuple[str, str]:
    for name in wanted:
        if class_key(name) not in members:
            raise InputError(
                f"{table.origin}: column {table.title(column)} has no class {quoted(name)}. "
                f"Give --classes two of its classes ({_described(table, column, members)}), or choose another --label."
            )
    return class_key(wanted[0]), class_key(wanted[1])


def _only_pair(table: Table, column: int, members: dict[str, list[int]], complete: Sequence[bool]) -> tuple[str, str]:
    # A third class that has no points, such as a footnote, is no obstacle.
    keys = [key for key, rows in members.items() if len(members) <= 2 or any(complete[row] for row in rows)]
    if len(keys) == 2:
        return min(keys, key=_order), max(keys, key=_order)
    start = f"{table.origin}: column {table.title(column)} has"
    found = _described(table, column, {key: members[key] for key in keys})
    if len(keys) < 2:
        raise InputError(
            f"{start} {f'only one class ({found})' if keys else 'no labels'}, and a neuron separates 2. "
            "Add points of both classes, or choose another column with --label."
        )
    largest = sorted(keys, key=lambda key: -len(members[key]))[:2]
    names = [shortened(_name(table.columns[column], key, members)) for key in sorted(largest, key=_order)]
    example = shlex.quote(",".join(f'"{name}"' if "," in name else name for name in names))
    slip = len(keys) == 3 and min(len(members[key]) for key in keys) == 1
    way_out = "If that is a slip, correct it. Otherwise choose" if slip else "Choose"
    raise InputError(
        f"{start} {len(keys):,} classes ({found}), and a neuron separates 2.\n"
        f"{way_out} them, for example: --classes {example}"
    )


def _note_left_out(table: Table, column: int, others: dict[str, list[int]], kept: dict[int, Label]) -> None:
    foreign = {row for rows in others.values() for row in rows}
    if foreign:
        found = _described(table, column, others)
        note(f"{table.origin}: left out {counted(len(foreign), 'row')} of other classes ({found}).")
    lines = [
        line
        for row, line in enumerate(table.lines)
        if row not in kept and row not in foreign and (table.unit != "line" or any(c[row] for c in table.columns))
    ]
    note_lines(table, lines, "left out {} with a missing value")
