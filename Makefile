# Every target first does the set-up that it needs. To choose the interpreter: make demo PYTHON=python3.12
BIN := .venv/bin
SETUP := sh scripts/setup.sh

.PHONY: demo test check bench gallery
.NOTPARALLEL:

demo:
	@$(SETUP) run
	$(BIN)/perceptron render --scene explainer -o output/explainer.mp4
	$(BIN)/perceptron render -o output/training.gif

test:
	@$(SETUP) dev browser office
	$(BIN)/python -m pytest -n auto

check:
	@$(SETUP) dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench:
	@$(SETUP) dev ffmpeg
	$(BIN)/python benchmarks/run.py

gallery:
	@$(SETUP) dev
	$(BIN)/python scripts/gallery.py
