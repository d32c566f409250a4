"""Which column of a log holds what: by its usual name, or by an option where a name could mislead."""

import csv
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from perceptron.data.table import folded, listed, quoted
from perceptron.messages import InputError, note

_USUAL = {
    "bias": {"b", "bias", "intercept", "wb", "wbias", "смещение"},
    "threshold": {"threshold", "порог"},
    "step": {"step", "steps", "iter", "iteration", "it", "t", "шаг", "итерация"},
    "epoch": {"epoch", "epochs", "эпоха"},
    "point": {"point", "sample", "example", "pointindex", "sampleindex", "точка"},
    "loss": {"loss", "cost", "trainloss", "mse", "потери"},
}
_NEVER_WEIGHTS = {"q", "error", "errors", "mistakes", "accuracy", "acc", "lr", "rate", "eta", "time", "label", "ошибки"}
_WEIGHT = re.compile(r"(?:w|weights?|coef|theta|beta|вес)(\d|x|y)")


class Columns(NamedTuple):
    """A threshold is a bias with the other sign: the neuron fires when the weighted inputs reach it."""

    weights: tuple[str, str]
    bias: str | None
    threshold: str | None
    step: str | None
    epoch: str | None
    point: str | None
    loss: str | None


def find_columns(names: Sequence[str], options: Mapping[str, Any]) -> Columns:
    if not names:
        raise InputError("it has no column of numbers. Give it a row for each state, under a header such as w1,w2,b.")
    if sum(bool(options.get(name)) for name in ("bias", "threshold", "no_bias")) > 1:
        raise InputError("--bias, --threshold and --no-bias exclude each other. Give one of them.")
    found = {role: _named(names, f"--{role}", options[role]) for role in _USUAL if options.get(role)}
    weights = _given_weights(names, options.get("weights"))
    taken = [*found.values(), *weights]
    if len(set(taken)) < len(taken):
        raise InputError(f"column {quoted(max(taken, key=taken.count))} is chosen twice. Give each option its own.")
    found |= _by_usual_names([name for name in names if name not in taken], _open_roles(found, options))
    rest = [name for name in names if name not in (*found.values(), *weights) and _key(name) not in _NEVER_WEIGHTS]
    if not (options.get("no_bias") or "bias" in found or "threshold" in found):
        raise InputError(
            f"of its columns of plain numbers ({_titles(names)}), none is surely the bias, which programs put first or "
            "last. Name it with --bias, or give --no-bias if the neuron has none."
        )
    first, second = weights or _two_weights(rest)
    if unused := [name for name in rest if name not in (first, second)]:
        note(f"The log's weights are {_titles([first, second])}. Not used: {_titles(unused)}; see --point and --loss.")
    return Columns((first, second), *(found.get(role) for role in Columns._fields[1:]))


def _open_roles(found: Mapping[str, str], options: Mapping[str, Any]) -> list[str]:
    settled = set(found)
    if options.get("no_bias") or settled & {"bias", "threshold"}:
        settled |= {"bias", "threshold"}
    return [role for role in _USUAL if role not in settled]


def _by_usual_names(names: Sequence[str], roles: Sequence[str]) -> dict[str, str]:
    # In ax + by + c, b is a weight.
    misleading = {"b"} if "a" in map(_key, names) else set()
    found = {}
    for role in roles:
        matches = [name for name in names if _key(name) in _USUAL[role] - misleading]
        if len(matches) > 1 and role != "epoch":
            raise InputError(f"columns {_titles(matches)} could each be the {role}. Choose one with --{role}.")
        if matches:
            found[role] = matches[0]
    if "bias" in found and "threshold" in found:
        raise InputError("it has both a bias and a threshold. Choose one with --bias or --threshold.")
    return found


def _given_weights(names: Sequence[str], given: str | None) -> list[str]:
    if given is None:
        return []
    parts = next(csv.reader([given], skipinitialspace=True), [])
    if len(parts) != 2:
        raise InputError(f"--weights takes two columns, such as w1,w2, not {quoted(given)}.")
    return [_named(names, "--weights", part) for part in parts]


def _two_weights(rest: Sequence[str]) -> Sequence[str]:
    likely = [name for name in rest if _WEIGHT.fullmatch(_key(name))]
    # Beside a lone w1, the other column is more likely a count of something than the second weight.
    if len(rest) == 2 and len(likely) != 1:
        return rest
    if len(likely) == 2:
        return likely
    raise InputError(
        f"it needs two columns of weights besides the bias, and has {_titles(rest) or 'none'}. "
        "Name them with --weights A,B, and see that they hold only numbers."
    )


def in_input_order(pair: tuple[str, str], features: Sequence[str]) -> tuple[str, str]:
    """As the file has them, unless their names say otherwise: w2 before w1, or each after the other's feature."""
    swapped = pair[1], pair[0]
    for order in (pair, swapped):
        if all(_key(name).endswith(_key(feature)) for name, feature in zip(order, features, strict=True)):
            return order
    first, second = (_WEIGHT.fullmatch(_key(name)) for name in pair)
    return swapped if first and second and first[1] > second[1] else pair


def _named(names: Sequence[str], option: str, given: str) -> str:
    for name in (given, *names):
        if name in names and folded(name) == folded(given):
            return name
    raise InputError(f"{option} is {quoted(given)}, but the columns of numbers are {_titles(names)}.")


def _key(name: str) -> str:
    """So that w[1], W_1 and w1 are one name."""
    return re.sub(r"[\W_]", "", folded(name))


def _titles(names: Sequence[str]) -> str:
    return listed([quoted(name) for name in names], 12)
