"""Other processes draw what this one would, and none outlives its render."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import matplotlib
import pytest
from films import film_of
from PIL import Image

from perceptron import render, train
from perceptron.catalogue import SCENES
from perceptron.export import jobs
from perceptron.export.workers import Worker, packed

RUNS = {"lift": {"data": "xor"}, "loss": {"rule": "adaline"}}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture
def called(monkeypatch):
    """The workers that were called, once for each stretch. Even a short film gets them."""
    workers, call = [], Worker.call
    monkeypatch.setattr(jobs, "_FRAMES_PER_WORKER", 1)
    monkeypatch.setattr(Worker, "call", lambda self, number: workers.append(self) or call(self, number))
    return workers


def test_workers_make_the_same_file_and_are_gone_afterwards(tmp_path, called):
    shutil.copy(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"), tmp_path / "font.ttf")
    Image.new("RGB", (8, 4), "red").save(tmp_path / "logo.png")
    (theme := tmp_path / "theme.toml").write_text('font = "font.ttf"\nlogo = "logo.png"\n')
    options = {"scene": "sign-flip", "size": "480x270", "layout": "wide", "fps": 8, "lang": "ru", "theme": theme}
    options["cache"] = False
    one, three = (Path(render(None, tmp_path / "a.mp4", jobs=count, **options)).read_bytes() for count in (1, 3))
    assert one == three
    assert len(set(called)) == 2 and all(worker._process.returncode is not None for worker in called)


def test_large_runs_are_not_copied(tmp_path, called, monkeypatch):
    monkeypatch.setattr(jobs, "_MOST_COPIED", 20)
    render(None, tmp_path / "a.mp4", steps="4:4", size="160x120", fps=2, jobs=2, cache=False)
    assert not called


@pytest.mark.parametrize("scene", [name for name, scene in SCENES.items() if not scene.sheet])
def test_a_copy_of_any_film_has_the_same_pictures(scene):
    def pictures(film):
        return [film.picture(beat, beat.state(beat.moving / 2)) for beat in film.timeline.beats[::4]]

    runs = [train(**RUNS[scene])] if scene in RUNS else []
    wanted = pictures(film := film_of(*runs, scene=scene))
    assert pictures(pickle.loads(packed(film))) == wanted


def test_a_workers_error_is_raised_here_and_so_is_its_death():
    def work(number):
        print("Not an answer")
        return b"%d" % (6 // number) if number < 9 else os._exit(number)

    with closing(Worker(packed(work))) as worker:
        with pytest.raises(ZeroDivisionError):
            worker.call(0)
        assert worker.call(2) == b"3"
        with pytest.raises(ChildProcessError, match="status 9"):
            worker.call(9)


def is_running(pid):
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


@linux_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_no_worker_outlives_a_script_with_no_main_guard(tmp_path, stop):
    (script := tmp_path / "mine.py").write_text(
        "import perceptron\nprint('once', flush=True)\n"
        "try:\n    perceptron.render(None, 'a.mp4', jobs=2)\nexcept KeyboardInterrupt:\n    print('stopped')\n"
    )
    process = subprocess.Popen(
        [sys.executable, script],
        cwd=tmp_path,
        env=os.environ | {"PERCEPTRON_CACHE": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not any(tmp_path.glob("films/[!.]*")):
        assert process.poll() is None
        time.sleep(0.02)
    (worker,) = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    process.send_signal(getattr(signal, stop))
    # The worker shares this pipe, so it has closed it too.
    assert process.communicate(timeout=60)[0] == {"SIGINT": "once\nstopped\n", "SIGKILL": "once\n"}[stop]
    time.sleep(0.2)
    assert not is_running(worker) and not (tmp_path / "a.mp4").exists()
