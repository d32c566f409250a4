"""Reading a user's file within a limit, and writing an output whole or not at all."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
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
            too_large = os.fstat(file.fileno()).st_size > limit
            # A pipe has no size to ask for, so the read is bounded too.
            content = b"" if too_large else file.read(limit + 1)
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
    with replacing_all([path]) as (draft,):
        yield draft


@contextmanager
def replacing_all(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Yield a draft beside each path. If the block ends well, each takes its place or is kept under another name."""
    targets = [path.resolve() for path in paths]
    for target in targets:
        target.parent.mkdir(parents=True, exist_ok=True)
    drafts = [_draft_in(target.parent) for target in targets]
    try:
        yield drafts
    except BaseException:
        for draft in drafts:
            draft.unlink(missing_ok=True)
        raise
    written, troubles = [], []
    for path, target, draft in zip(paths, targets, drafts, strict=True):
        try:
            with suppress(FileNotFoundError):
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
            written.append(str(path))
        except OSError as error:
            kept = _keep(draft, target)
            troubles.append(f"{path}: cannot replace it: {error.strerror}. The finished file is kept as {kept}")
    if troubles:
        troubles.append("Close any program that has the old file open, then rename the new one.")
        if written:
            troubles.append(f"Written as asked: {', '.join(written)}")
        raise InputError("\n".join(troubles))


def _keep(draft: Path, target: Path) -> Path:
    try:
        return draft.rename(unused_name(target))
    except OSError:
        return draft


def unused_name(path: Path) -> Path:
    """The first of run-2.json, run-3.json… that is free."""
    names = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(name for name in names if not os.path.lexists(name))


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
