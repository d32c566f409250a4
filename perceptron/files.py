"""Reading a user's file within a limit, and writing an output whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from perceptron.messages import InputError

PathLike = str | os.PathLike[str]

_MAX_TOML_BYTES = 5_000_000


def located(path: PathLike) -> Path:
    # Path's own expanduser raises on a name such as ~$book.xlsx.
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_bytes(path: PathLike, limit: int) -> bytes:
    try:
        with located(path).open("rb") as file:
            # A pipe has no size to ask for, so the read is bounded too.
            content = b"" if (too_large := os.fstat(file.fileno()).st_size > limit) else file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}.") from None
    if too_large or len(content) > limit:
        raise InputError(f"{path}: the file is larger than the limit of {limit // 1_000_000} MB.")
    return content


def require_writable(path: Path, inputs: tuple[PathLike, ...] = ()) -> None:
    """Refuse an output that could not be written, or that is one of the inputs."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file. Give the output a file's name.")
        if path.exists() and any(Path(source).exists() and path.samefile(source) for source in inputs):
            raise InputError(f"{path} is an input, and would be overwritten. Give the output another name.")
        probe = _draft_in(next(folder for folder in path.resolve().parents if folder.exists()))
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        raise InputError(f"{path}: cannot write there: {error.strerror}. Choose another place with -o.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft beside `path`, which takes its place only if the block ends well."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_beside(target) as draft:
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """Yield a name that no other render has. Whatever is there when the block ends is removed."""
    draft = _draft_in(path.parent)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _draft_in(folder: Path) -> Path:
    return folder / f".perceptron-{os.urandom(6).hex()}.part"


def read_toml(path: PathLike) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(read_bytes(path, _MAX_TOML_BYTES).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path}: a TOML file must be UTF-8. Save it again in that encoding.") from None
    except (ValueError, RecursionError) as error:
        way_out = 'Put text in "quotes", and write a quote inside it as \\"'
        raise InputError(f"{path}: this is not valid TOML: {error}. {way_out}") from None
