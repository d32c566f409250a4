"""Data flows one way: a package imports only those below it, and Manim is left to the ones that serve its users."""

import ast
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import perceptron
from perceptron.export.formats import FORMATS

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
# Drawing and story share a layer: neither is below the other, though no module may be in a cycle.
LAYERS = [
    {"messages"},
    {"limits", "catalogue"},
    {"files"},
    {"data"},
    {"trace"},
    {"learning"},
    {"story", "drawing"},
    {"stage"},
    {"storyboards"},
    {"film"},
    {"manim_bridge"},
    {"export", "mobjects", "scenes"},
    {"cli"},
    {"__init__", "__main__"},
]
HEIGHTS = {name: height for height, names in enumerate(LAYERS) for name in names}
USING_MANIM = ("perceptron.manim_bridge", "perceptron.export.manim_", "perceptron.mobjects", "perceptron.scenes")


def package_of(path):
    return ".".join(path.parent.relative_to(ROOT).parts).replace("scenes", "perceptron.scenes")


FILES = sorted([*(ROOT / "perceptron").rglob("*.py"), *(ROOT / "scenes").glob("*.py")])
MODULES = {f"{package_of(path)}.{path.stem}".removesuffix(".__init__"): path for path in FILES}


def imports_in(source, package, table=None):
    """Every module that the source names in an import, in a function or for types, or in a call of import_module."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            members = (f"{module}.{alias.name}" for alias in node.names)
            yield from (member if member in MODULES else module for member in members)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            yield from table or named_by(node.args[0])


def named_by(text):
    """A name with a gap in it stands for all our modules that begin as it does."""
    if isinstance(text, ast.Constant):
        return [text.value]
    start = text.values[0] if isinstance(text, ast.JoinedStr) else None
    known = start.value if isinstance(start, ast.Constant) else ""
    return [name for name in MODULES if name.startswith(known)]


# These fill the gap from a table, so what they can import is known.
TABLES = {
    "perceptron": [f"perceptron.{home}" for home in perceptron._HOMES.values()],
    "perceptron.export.exporter": [f"perceptron.export.{one.writer.split('.')[0]}" for one in FORMATS.values()],
}
IMPORTS = {
    name: set(imports_in(path.read_text("utf-8"), package_of(path), TABLES.get(name))) for name, path in MODULES.items()
}


def layer_of(module):
    return [*module.split("."), "__init__"][1]


def test_hidden_imports_are_found():
    source = """
if TYPE_CHECKING:
    from perceptron.film import plan
def load(name):
    from .canvas import paint
    return import_module(f"perceptron.stage.parts.{name}")
"""
    found = set(imports_in(source, "perceptron.drawing"))
    assert {"perceptron.film.plan", "perceptron.drawing.canvas", "perceptron.stage.parts.floor"} <= found
    assert "perceptron.stage.state" not in found


def test_every_module_has_a_layer():
    assert {layer_of(module) for module in MODULES} == HEIGHTS.keys()


def test_a_layer_imports_only_those_below_it():
    pairs = [(module, used) for module in MODULES for used in IMPORTS[module] if used in MODULES]
    # The command line reads the version from the package.
    upward = [pair for pair in pairs if HEIGHTS[layer_of(pair[0])] < HEIGHTS[layer_of(pair[1])]]
    assert [pair for pair in upward if (layer_of(pair[0]), pair[1]) != ("cli", "perceptron")] == []


def test_no_modules_import_each_other():
    assert MODULES.keys() <= set(TopologicalSorter(IMPORTS).static_order())


def test_manim_is_imported_only_for_manim_users():
    users = [module for module in MODULES if any(used.split(".")[0] == "manim" for used in IMPORTS[module])]
    assert users and [module for module in users if not module.startswith(USING_MANIM)] == []


def test_every_package_is_shipped():
    packages = set(map(package_of, FILES))
    assert packages == set(PROJECT["tool"]["setuptools"]["packages"])


def test_every_library_is_declared():
    wanted = PROJECT["project"]["dependencies"] + PROJECT["project"]["optional-dependencies"]["voice"]
    declared = {canonicalize_name(Requirement(line).name) for line in wanted}
    provided = {
        name for name, owners in packages_distributions().items() if declared & set(map(canonicalize_name, owners))
    }
    used = {name.split(".")[0] for names in IMPORTS.values() for name in names}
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


def test_our_own_scenes_render_without_manim(tmp_path):
    line = "render --scene sign-flip --size 320x180 --fps 2 -o a.mp4 -o a.gif -o a.png"
    assert "manim" not in loaded_after(f"assert not main({line.split()})", tmp_path)


def test_the_first_render_adds_no_logging_and_no_folder(tmp_path):
    code = "import logging as g, perceptron as p; p.render(None, 'a.png'); print(g.root.handlers, g.root.level)"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[] 30\n", "")
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]
