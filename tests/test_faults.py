"""Whatever goes wrong, an earlier output stays whole and nothing partial is left."""

import os
import signal
import subprocess
import sys
import time

import av
import pytest

from perceptron import render
from perceptron.export import gif
from perceptron.export.codecs import Encoder

COMMAND = [sys.executable, "-m", "perceptron", "render", "--no-cache"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture
def earlier(tmp_path):
    (path := tmp_path / "film.mp4").write_bytes(b"earlier")
    return path


def assert_untouched(earlier):
    assert earlier.read_bytes() == b"earlier" and list(earlier.parent.iterdir()) == [earlier]


def started(earlier, cache):
    """A long render that has finished its first stretch."""
    process = subprocess.Popen(
        [*COMMAND[:-1], "-o", earlier],
        stderr=subprocess.PIPE,
        env=os.environ | {"PERCEPTRON_CACHE": str(cache)},
        # A test runner in the background ignores Ctrl-C, and its children would too.
        preexec_fn=lambda: signal.signal(2, signal.SIG_DFL),
    )
    while not any(cache.glob("*/[!.]*")):
        assert process.poll() is None
        time.sleep(0.05)
    return process


@posix_only
def test_ctrl_c_stops_every_job_with_130(earlier, tmp_path_factory):
    process = started(earlier, cache := tmp_path_factory.mktemp("cache"))
    process.send_signal(signal.SIGINT)
    assert b"Traceback" not in process.communicate()[1] and process.returncode == 130
    assert_untouched(earlier)
    # The whole film has over 25 stretches, and only those that were nearly done may have been finished.
    assert len(list(cache.glob("*/*"))) < 15 and not list(cache.glob("*/.*"))


@posix_only
def test_a_kill_leaves_the_earlier_file_whole(earlier, tmp_path_factory):
    process = started(earlier, tmp_path_factory.mktemp("cache"))
    process.kill()
    process.communicate()
    assert_untouched(earlier)


@posix_only
@pytest.mark.parametrize("suffix", [".mp4", ".gif", ".webp", ".pdf", ".png", ".svg", ".mov"])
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
    monkeypatch.setattr(Encoder, "finish", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        render(None, earlier, steps="2:4", size=(320, 320), fps=5, cache=False)
    assert_untouched(earlier)


def test_a_failure_in_a_later_output_writes_none_of_them(earlier, monkeypatch):
    monkeypatch.setattr(gif, "write_gif", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        render(None, [earlier, earlier.with_suffix(".gif")], steps="1:1", size=(320, 320), fps=5)
    assert_untouched(earlier)


def test_renders_at_once_in_one_folder_with_odd_names(tmp_path):
    names = ["мой 'фильм' 100%d.mp4", "мой 'фильм' 100%d.mp4", "-a b;c.gif"]
    (tmp_path / "manim.cfg").write_text("[CLI]\nformat = png\ntransparent = True\nframe_rate = 7\nlog_to_file = True\n")
    short = [*COMMAND[:-1], "--steps", "2:2", "--size", "320x320", "--fps", "5", "-o"]
    processes = [subprocess.Popen([*short, name], cwd=tmp_path, stdout=subprocess.DEVNULL) for name in names]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert {path.name for path in tmp_path.iterdir()} == {*names, "manim.cfg"}
    for name in names:
        with av.open(tmp_path / name) as file:
            assert len(list(file.decode(video=0))) > 5


def test_first_renders_in_fresh_threads_agree_and_need_no_manim_or_main_guard(tmp_path):
    (script := tmp_path / "mine.py").write_text(
        "import logging, sys, perceptron\n"
        "from concurrent.futures import ThreadPoolExecutor\n"
        "def film(name):\n"
        "    perceptron.render(None, name, steps='2:2', size='800x450', quality='low', cache=False, jobs=2)\n"
        "with ThreadPoolExecutor(3) as pool:\n"
        "    list(pool.map(film, ['a.mp4', 'b.mp4', 'c.pdf']))\n"
        "print('manim' in sys.modules, logging.root.handlers, logging.root.level)\n"
    )
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("False [] 30\n", "")
    assert (tmp_path / "a.mp4").read_bytes() == (tmp_path / "b.mp4").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.mp4", "b.mp4", "c.pdf", "mine.py"]
