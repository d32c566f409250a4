"""How a render option's value is read. Each reader takes the option's name and a value, typed or from Python."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from typing import Any

from perceptron.catalogue import SCENES
from perceptron.data.numbers import exact
from perceptron.limits import MAX_SIDE, MAX_STEPS
from perceptron.messages import InputError, require_choice, require_whole

Pair = tuple[Decimal, Decimal]
Reader = Callable[[str, Any], Any]

SMALLEST_SIDE, MAX_FPS, MAX_NEW_POINTS = 120, 120, 50
# Television's rates are written rounded, and a video editor wants them exact.
_BROADCAST_RATES = {"23.976": Fraction(24000, 1001), "29.97": Fraction(30000, 1001), "59.94": Fraction(60000, 1001)}
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}


def whole(least: int, most: int) -> Reader:
    return lambda option, value: _whole(option, value, least, most)


def real(least: float, most: float) -> Reader:
    def read(option: str, value: Any) -> float:
        number = float(exact(value, option))
        if not least <= number <= most:
            raise InputError(f"{option} must be from {least:g} to {most:g}, not {value!r}.")
        return number

    return read


def _of_type(kinds: Any, wanted: str) -> Reader:
    def read(option: str, value: Any) -> Any:
        if not isinstance(value, kinds):
            raise InputError(f"{option} must be {wanted}, not {value!r}.")
        return value

    return read


switch = _of_type(bool, "True or False")
path = _of_type(str | PathLike, "a name or a path")
_text = _of_type(str, "text")


def one_line(option: str, value: Any) -> str:
    return " ".join(_text(option, value).split())


def names(option: str, value: Any) -> tuple[str, ...]:
    given = tuple(one_line(option, str(name)) for name in _listed(value))
    if not all(given) or len(set(given)) < len(given):
        raise InputError(f"{option} takes a different name for each run, such as slow,fast, not {value!r}.")
    return given


def scenes(option: str, value: Any) -> tuple[str, ...]:
    given = [name.strip().lower().replace("_", "-") if isinstance(name, str) else name for name in _listed(value)]
    for name in given or [""]:
        require_choice(option, name, SCENES)
        if given.count(name) > 1:
            raise InputError(f"{option} has {name} twice. Name each scene once.")
    return tuple(given)


def size(option: str, value: Any) -> tuple[int, int]:
    sides = _two(option, value, "[xX×х*]", "two numbers, such as 1280x720")
    width, height = (_whole(f"Each side of {option}", side, SMALLEST_SIDE, MAX_SIDE) for side in sides)
    return width, height


def frame_rate(option: str, value: Any) -> Fraction:
    typed = str(value).strip()
    for name, rate in _BROADCAST_RATES.items():
        if typed in (name, str(rate)):
            return rate
    if not re.fullmatch("[0-9]{1,3}", typed) or not 1 <= int(typed) <= MAX_FPS:
        raise InputError(
            f"{option} must be a whole number from 1 to {MAX_FPS}, or {', '.join(_BROADCAST_RATES)}, not {value!r}."
        )
    return Fraction(typed)


def step_range(option: str, value: Any) -> tuple[int, int | None]:
    ends = _two(option, value, ":", "two numbers, such as 5:20")
    first, last = (None if end in (None, "") else _whole(f"Each end of {option}", end, 1, MAX_STEPS) for end in ends)
    if first and last and last < first:
        raise InputError(f"{option} {first}:{last} ends before it begins. Try {last}:{first}.")
    return first or 1, last


def step_list(option: str, value: Any) -> tuple[int, ...]:
    return tuple(_whole(option, step, 0, MAX_STEPS) for step in _listed(value))


def ranges(option: str, value: Any) -> tuple[Pair, Pair]:
    found = []
    for axis in _two(option, value, ",", "two ranges, such as 0:50,20:80"):
        ends = _two(option, axis, ":", "two numbers in each range, such as 0:50")
        low, high = (exact(end, option) for end in ends)
        if low >= high:
            raise InputError(f"{option}: the range {low}:{high} must go from low to high.")
        found.append((low, high))
    return found[0], found[1]


def points(option: str, value: Any) -> tuple[Pair, ...]:
    given = [value] if isinstance(value, str) else _listed(value)
    if len(given) > MAX_NEW_POINTS:
        raise InputError(f"{option} takes at most {MAX_NEW_POINTS} points, not {len(given):,}. For more, use predict.")
    pairs = (_two(option, one, ",", "two numbers, such as 35,40") for one in given)
    return tuple((exact(x, option), exact(y, option)) for x, y in pairs)


def byte_count(option: str, value: Any) -> int:
    match = re.fullmatch(r"\s*([0-9]{1,12}(?:\.[0-9]+)?)\s*((?:[kmg]i?)?)b?\s*", str(value).lower())
    if not match or not (count := int(exact(match[1], option) * _UNITS[match[2]])):
        raise InputError(f"{option} takes a size such as 500kB or 5MB, not {value!r}.")
    return count


def _listed(value: Any, separators: str = ",") -> list[Any]:
    if isinstance(value, str):
        return re.split(separators, value)
    return list(value) if isinstance(value, Iterable) else [value]


def _two(option: str, value: Any, separators: str, wanted: str) -> list[Any]:
    parts = _listed(value, separators)
    if len(parts) != 2:
        raise InputError(f"{option} takes {wanted}, not {value!r}.")
    return parts


def _whole(option: str, value: Any, least: int, most: int) -> int:
    typed = isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,12}\s*", value)
    return require_whole(option, int(value) if typed else value, least, most)
