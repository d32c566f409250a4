"""Data flows one way: a package imports only those above it, and Manim is left to the ones that draw."""

import ast
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
LAYERS = ["messages", "limits", "files", "data", "trace", "learning", "story", "drawing", "scenes", "export", "cli"]
DRAWING = ("drawing", "scenes", "export")


def package_of(path):
    return ".".join(path.parent.relative_to(ROOT).parts).replace("scenes", "perceptron.scenes")


def files_of(layer):
    home = ROOT / layer if layer == "scenes" else ROOT / "perceptron" / layer
    return sorted(home.rglob("*.py")) or [home.with_suffix(".py")]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package_of(path))
            yield from ([*module.split("."), alias.name] for alias in node.names)


def test_every_module_has_a_layer():
    found = {path.stem for path in (ROOT / "perceptron").iterdir() if path.suffix == ".py" or path.is_dir()}
    assert {name for name in found if not name.startswith(("_", "."))} == set(LAYERS) - {"scenes"}


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_above_it(layer):
    barred = [["perceptron", below] for below in LAYERS[LAYERS.index(layer) + 1 :]]
    imports = [(path.name, parts) for path in files_of(layer) for parts in imports_of(path)]
    assert [(name, parts) for name, parts in imports if parts[:2] in barred] == []
    assert layer in DRAWING or [name for name, parts in imports if parts[0] == "manim"] == []


def test_every_package_is_shipped():
    packages = {package_of(path) for layer in LAYERS for path in files_of(layer)}
    assert packages == set(PROJECT["tool"]["setuptools"]["packages"])


def test_every_library_is_declared():
    wanted = PROJECT["project"]["dependencies"] + PROJECT["project"]["optional-dependencies"]["voice"]
    declared = {canonicalize_name(Requirement(line).name) for line in wanted}
    provided = {
        name for name, owners in packages_distributions().items() if declared & set(map(canonicalize_name, owners))
    }
    used = {parts[0] for layer in LAYERS for path in files_of(layer) for parts in imports_of(path)}
    assert used - provided - sys.stdlib_module_names == {"perceptron"}


def loaded_after(code, folder):
    script = f"import sys\nfrom perceptron.cli import main\n{code}\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines()[-1].split())


def test_help_imports_nothing_slow(tmp_path):
    loaded = loaded_after("assert not main(['--help']) and not main(['render', '--help'])", tmp_path)
    assert loaded.isdisjoint({"manim", "numpy", "msgspec", "rich"})


def test_commands_that_draw_nothing_import_nothing_that_draws(tmp_path):
    lines = ["train --runs 2 -o a.json", "show a.json", "predict a.json 1,2"]
    loaded = loaded_after(f"assert not any(main(line.split()) for line in {lines})", tmp_path)
    assert loaded.isdisjoint({"manim", "rich", "babel", "chardet", "clevercsv", "perceptron.story"})
