"""Whatever goes wrong, an earlier output stays whole and nothing partial is left."""

import os
import signal
import subprocess
import sys
import time

import av
import pytest
from perceptron.scenes.training import Training

from perceptron import render
from perceptron.export.video import VideoWriter

COMMAND = [sys.executable, "-m", "perceptron", "render"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture
def earlier(tmp_path):
    (path := tmp_path / "film.mp4").write_bytes(b"earlier")
    return path


def assert_untouched(earlier):
    assert earlier.read_bytes() == b"earlier" and list(earlier.parent.iterdir()) == [earlier]


def started(earlier):
    """A long render that has begun to write."""
    arguments = [*COMMAND, "--scene", "explainer", "-o", earlier]
    # A test runner in the background ignores Ctrl-C, and its children would too.
    process = subprocess.Popen(arguments, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL))
    while not any(draft.stat().st_size for draft in earlier.parent.glob(".*.part") if draft.exists()):
        assert process.poll() is None
        time.sleep(0.05)
    return process


@posix_only
def test_ctrl_c_stops_with_130(earlier):
    process = started(earlier)
    process.send_signal(signal.SIGINT)
    assert b"Traceback" not in process.communicate()[1] and process.returncode == 130
    assert_untouched(earlier)


@posix_only
def test_a_kill_leaves_the_earlier_file_whole(earlier):
    process = started(earlier)
    process.kill()
    process.communicate()
    assert earlier.read_bytes() == b"earlier"


@posix_only
@pytest.mark.parametrize("suffix", [".mp4", ".gif", ".webp", ".pdf", ".png"])
def test_a_full_disk_is_one_line_and_status_1(earlier, suffix):
    import resource

    earlier = earlier.rename(earlier.with_suffix(suffix))
    done = subprocess.run(
        [*COMMAND, "--steps", "2:2", "--quality", "low", "-o", earlier],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1, done.stderr
    assert_untouched(earlier)


def test_an_encoder_error_is_raised(earlier, monkeypatch):
    monkeypatch.setattr(VideoWriter, "_encode", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        render(None, earlier, steps="2:4", size=(320, 320), fps=5)
    assert_untouched(earlier)


def test_a_failure_in_a_later_output_writes_none_of_them(earlier):
    class Broken(Training):
        def picture(self, beat, move, progress):
            if self.camera.frame_rate == 25:
                raise RuntimeError("broken")
            return []

    with pytest.raises(RuntimeError, match="broken"):
        render(None, [earlier, earlier.with_suffix(".gif")], scene=Broken, steps="1:1", size=(320, 320))
    assert_untouched(earlier)


def test_renders_at_once_in_one_folder_with_odd_names(tmp_path):
    names = ["мой 'фильм' 100%d.mp4", "мой 'фильм' 100%d.mp4", "-a b;c.gif"]
    (tmp_path / "manim.cfg").write_text("[CLI]\nformat = png\ntransparent = True\nframe_rate = 7\nlog_to_file = True\n")
    short = [*COMMAND, "--steps", "2:2", "--size", "320x320", "--fps", "5", "-o"]
    processes = [subprocess.Popen([*short, name], cwd=tmp_path, stdout=subprocess.DEVNULL) for name in names]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert {path.name for path in tmp_path.iterdir()} == {*names, "manim.cfg"}
    for name in names:
        with av.open(tmp_path / name) as file:
            assert len(list(file.decode(video=0))) > 5
