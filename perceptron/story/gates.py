"""The name of the logic gate whose truth table a data set is."""

from perceptron.data.dataset import Dataset
from perceptron.data.numbers import ONE, ZERO

# By the answers to 00, 01, 10 and 11.
_NAMES = {"0001": "AND", "0111": "OR", "0110": "XOR", "1110": "NAND", "1000": "NOR", "1001": "XNOR"}


def gate_name(dataset: Dataset) -> str | None:
    """For the four rows of a truth table on 0 and 1, or on ±1, where +1 is the class that reads as true."""
    rows = sorted(zip(dataset.points, dataset.labels, strict=True)) if len(dataset.points) == 4 else []
    tables = ([(low, low), (low, ONE), (ONE, low), (ONE, ONE)] for low in (ZERO, -ONE))
    if [point for point, _ in rows] not in tables or dataset.classes[1].lower() not in ("1", "+1", "true", "yes"):
        return None
    return _NAMES.get("".join(str(int(label > 0)) for _, label in rows))
