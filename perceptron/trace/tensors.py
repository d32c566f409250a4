"""Torch's tensors, known by their methods, so that torch is no dependency."""

from typing import Any


def without_tensors(value: Any) -> Any:
    """A tensor as an array, even with a gradient or on a graphics card. Anything else stays as it is."""
    if isinstance(value, list | tuple) and any(hasattr(item, "detach") for item in value):
        return [without_tensors(item) for item in value]
    if not hasattr(value, "detach") or not hasattr(value, "cpu"):
        return value
    tensor = value.detach().cpu()
    # NumPy has no bfloat16.
    if "bfloat16" in str(tensor.dtype):
        tensor = tensor.float()
    return tensor.numpy()
