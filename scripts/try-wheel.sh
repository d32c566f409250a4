#!/bin/sh
# Builds the wheel, installs it in a clean environment outside the checkout, and renders with it.
set -eu
cd "$(dirname "$0")/.."
sh scripts/setup.sh dev

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

.venv/bin/python -m build --outdir "$scratch/dist" . >"$scratch/build.log" 2>&1 || { cat "$scratch/build.log"; exit 1; }
.venv/bin/python -m venv "$scratch/venv"
"$scratch/venv/bin/python" -m pip install --quiet --constraint constraints.txt "$scratch"/dist/*.whl

mkdir "$scratch/my films"
cd "$scratch/my films"
PATH="$scratch/venv/bin:$PATH"
echo 'raise SystemExit("the scenes.py of the user was imported")' >scenes.py
printf 'width;length;kind\n1,5;4;moth\n2;6;moth\n5;1;bee\n6;2,5;bee\n' >points.csv

perceptron --version
perceptron train points.csv -o run.json
perceptron render run.json --lang ru -o result.png
# With -m the working folder comes first on the path, which is where a scenes.py could get in the way.
python -m perceptron render --steps 2:4 --quality low -o film.mp4 -o film.gif -o slides.html
python - <<'PYTHON'
from importlib.resources import files

import av
import manim
from perceptron.scenes.sign_flip import SignFlip

import perceptron
from perceptron.mobjects import Plane

assert files("perceptron").joinpath("py.typed").is_file()
for name in ("film.mp4", "film.gif"):
    with av.open(name) as film:
        assert sum(1 for _ in film.decode(video=0)) > 10, name


class Mine(SignFlip):
    def construct(self):
        self.play(manim.FadeIn(Plane(perceptron.load("run.json"))))
        super().construct()


perceptron.render(None, "mine.pdf", scene=Mine, quality="low")
PYTHON
test -s mine.pdf
test -s result.png
test -s slides.html
test ! -e media
echo "The wheel works."
