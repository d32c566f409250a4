"""A column's labels: which spellings are one class, and which class is −1."""

import shlex
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from perceptron.data.dataset import Label
from perceptron.data.spelling import lone_number
from perceptron.data.table import MISSING, Table, folded, listed, note_lines, quoted, shortened, tidy
from perceptron.messages import InputError, counted, note

# The rows of each class, by its key.
Members = dict[str, list[int]]

# As labels, "none" and "-" are likelier to be a class than a gap.
_NO_LABEL = MISSING - {"none", "-"}
# These would come after their opposites in the alphabet.
_NEGATIVE = ("-", "−", "ложь")


def class_key(cell: str) -> str:
    """The same for 1, +1 and 1.0, and for a word in any letter case."""
    number = lone_number(cell)
    return folded(cell) if number is None else f"{number:f}"


def has_classes(cells: Sequence[str], wanted: Sequence[str] | None) -> bool:
    """Whether the cells have both wanted classes, or else exactly two."""
    keys = map(class_key, set(cells))
    if wanted:
        return set(map(class_key, wanted)) <= set(keys)
    return len(set(keys) - _NO_LABEL) == 2


def read_labels(
    table: Table, column: int, wanted: tuple[str, str] | None, rows: Sequence[int]
) -> tuple[dict[int, Label], tuple[str, str]]:
    """The label of each of `rows` that is kept, and the names of −1 and +1."""
    cells = table.columns[column]
    keys = {cell: class_key(cell) for cell in set(cells)}
    gaps = _NO_LABEL - set(map(class_key, wanted or ()))
    members: Members = {}
    for row in rows:
        if (key := keys[cells[row]]) not in gaps:
            members.setdefault(key, []).append(row)
    low, high = map(class_key, wanted) if wanted else _only_pair(table, column, members)
    for key in (low, high):
        if key not in members:
            raise InputError(
                f"{table.origin}: column {table.title(column)} has no class {quoted(key)} in a row with both numbers. "
                f"Give --classes two of its classes ({_described(table, column, members)}), or choose another --label."
            )
    names = _name(cells, low, members), _name(cells, high, members)
    if not wanted and (low, high) != ("-1", "1"):
        note(f"{table.origin}: {quoted(names[0])} is −1 and {quoted(names[1])} is +1. Swap them with --classes.")
    _note_left_out(table, column, members, (low, high))
    signs: dict[str, Label] = {low: -1, high: 1}
    return {row: signs[key] for row in rows if (key := keys[cells[row]]) in signs}, names


def _name(cells: Sequence[str], key: str, members: Members) -> str:
    """The commonest spelling, so that one slip does not reach the film."""
    if key in ("true", "false") or lone_number(key) is not None:
        return key
    spellings = Counter(cells[row] for row in members[key])
    return tidy(max(spellings, key=lambda cell: (spellings[cell], cell.isascii(), cell)))


def _order(key: str) -> tuple[bool, bool, Decimal, str]:
    number = lone_number(key)
    return key not in _NEGATIVE, number is None, number or Decimal(0), key.replace("ё", "е")


def _described(table: Table, column: int, members: Members) -> str:
    """The classes, with the place of any that has one row and so may be a slip."""
    names = []
    for rows in list(members.values())[:9]:
        place = f" in {table.unit} {table.lines[rows[0]]}" if len(rows) == 1 else ""
        names.append(shortened(table.columns[column][rows[0]]) + place)
    return listed(names, 8)


def _only_pair(table: Table, column: int, members: Members) -> list[str]:
    if len(members) == 2:
        return sorted(members, key=_order)
    start = f"{table.origin}: column {table.title(column)} has"
    found = f"({_described(table, column, members)}), and a neuron separates 2."
    if len(members) < 2:
        raise InputError(
            f"{start} {'only one' if members else 'no'} class {found} "
            "Give each class a row with both numbers, or choose another column with --label."
        )
    largest = sorted(members, key=lambda key: -len(members[key]))[:2]
    names = [shortened(_name(table.columns[column], key, members)) for key in sorted(largest, key=_order)]
    example = shlex.quote(",".join(f'"{name}"' if "," in name else name for name in names))
    raise InputError(f"{start} {len(members):,} classes {found}\nChoose them, for example: --classes {example}")


def _note_left_out(table: Table, column: int, members: Members, pair: tuple[str, str]) -> None:
    if others := {key: rows for key, rows in members.items() if key not in pair}:
        count = counted(sum(map(len, others.values())), "row")
        note(f"{table.origin}: left out {count} of other classes ({_described(table, column, others)}).")
    lacking = sorted(set(range(len(table.lines))).difference(*members.values()))
    note_lines(table, [table.lines[row] for row in lacking], "left out {} with a missing value")
