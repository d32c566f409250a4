"""Outputs appear whole, and a finished one is never lost."""

import errno
from pathlib import Path

import pytest

from perceptron.files import replacing_all
from perceptron.messages import InputError

NAMES = ("a.srt", "b.mp4", "c.gif")


@pytest.fixture
def outputs(tmp_path):
    for name in NAMES:
        (tmp_path / name).write_text("old")
    return [tmp_path / name for name in NAMES]


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def write_all(paths):
    with replacing_all(paths) as drafts:
        for draft, path in zip(drafts, paths, strict=True):
            draft.write_text(f"new {path.name}")


def lock(monkeypatch, method, is_locked):
    """Windows refuses to move a file onto one that a player has open."""
    move = getattr(Path, method)

    def guarded(source, target):
        if is_locked(target):
            raise PermissionError(errno.EACCES, "Access is denied", str(source))
        return move(source, target)

    monkeypatch.setattr(Path, method, guarded)


def test_all_outputs_are_replaced(tmp_path, outputs):
    write_all(outputs)
    assert contents(tmp_path) == {name: f"new {name}" for name in NAMES}


def test_an_interrupted_block_changes_nothing(tmp_path, outputs):
    with pytest.raises(KeyboardInterrupt), replacing_all(outputs) as drafts:
        drafts[0].write_text("new")
        raise KeyboardInterrupt
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old")


def test_an_output_that_is_open_elsewhere_is_kept_beside_it(tmp_path, outputs, monkeypatch):
    (tmp_path / "b-2.mp4").write_text("mine")
    lock(monkeypatch, "replace", lambda target: target.name == "b.mp4")
    with pytest.raises(InputError, match=r"b\.mp4: cannot replace.* kept as .*b-3\.mp4\n.*\n.*a\.srt, .*c\.gif$"):
        write_all(outputs)
    assert contents(tmp_path) == {
        "a.srt": "new a.srt",
        "b.mp4": "old",
        "b-2.mp4": "mine",
        "b-3.mp4": "new b.mp4",
        "c.gif": "new c.gif",
    }


def test_a_draft_that_cannot_be_moved_at_all_is_named(outputs, monkeypatch):
    for method in ("replace", "rename"):
        lock(monkeypatch, method, lambda target: True)
    with pytest.raises(InputError) as refusal:
        write_all(outputs[:1])
    kept = str(refusal.value).splitlines()[0].split("kept as ")[1]
    assert Path(kept).read_text() == "new a.srt"
