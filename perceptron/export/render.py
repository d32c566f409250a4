"""`perceptron.render`: traces in, files out."""

from base64 import b64encode
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, Unpack

from perceptron.drawing.options import RenderOptions, choose
from perceptron.drawing.order import Order
from perceptron.export.formats import check_choices, check_outputs, output_paths, suffix_of
from perceptron.export.progress import progress_bar
from perceptron.export.studio import Studio
from perceptron.files import PathLike, replacing
from perceptron.messages import InputError
from perceptron.story.script_writer import require_unedited
from perceptron.trace.model import Trace

_STYLE = 'style="max-width: 100%"'
_INLINE = {
    **{
        kind: f'<video controls {_STYLE} src="data:video/{kind[1:]};base64,{{}}"></video>' for kind in (".mp4", ".webm")
    },
    **{kind: f'<img alt="" {_STYLE} src="data:image/{kind[1:]};base64,{{}}">' for kind in (".gif", ".webp", ".png")},
}


@dataclass(frozen=True)
class Render:
    """The files that were written. It stands for the first wherever a path is wanted, and shows in a notebook."""

    paths: tuple[Path, ...]

    def __fspath__(self) -> str:
        return str(self.paths[0])

    def _repr_html_(self) -> str:
        names = f"<pre>{escape(', '.join(map(str, self.paths)))}</pre>"
        shown = next((path for path in self.paths if suffix_of(path) in _INLINE and path.exists()), None)
        # Embedded, because a hosted notebook cannot link to its machine's files.
        return _INLINE[suffix_of(shown)].format(b64encode(shown.read_bytes()).decode()) + names if shown else names


def render(
    source: Trace | Sequence[Trace] | None = None,
    output: PathLike | Sequence[PathLike] | None = None,
    **options: Unpack[RenderOptions],
) -> Render:
    """Render a trace, or several for `scene="compare"`, to one file or more. The suffix picks the format.

    Options mirror the command line's, and `scene` may be a subclass of one of ours. Nothing is written unless
    everything is.
    """
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    scene_class: Any = given["scene"] if isinstance(given.get("scene"), type) else None
    if scene_class:
        if not hasattr(scene_class, "chapters"):
            raise InputError(f"{scene_class.__name__} must be a subclass of one of the scenes in perceptron.scenes.")
        given = {**scene_class.options, **given, "scene": scene_class.chapters}
        source = scene_class.trace if source is None else source
    choices = choose(given)
    paths = output_paths(output, choices)
    check_outputs(paths, [given[name] for name in ("theme", "script", "voice") if name in given])
    check_choices(paths, choices)
    order = Order(_traces(source), choices)
    with progress_bar(choices.progress) as bar, ExitStack() as drafts:
        studio = Studio(order, bar, scene_class)
        for path in paths:
            if suffix_of(path) == ".toml":
                require_unedited(path)
        check_outputs(paths, order.script.inputs if order.script else ())
        for path in paths:
            studio.prepare(path)
        for path in paths:
            studio.make(path, drafts.enter_context(replacing(path)))
    return Render(paths)


def _traces(source: Any) -> Sequence[Trace]:
    traces = [] if source is None else source if isinstance(source, list | tuple) else [source]
    if not all(isinstance(trace, Trace) for trace in traces):
        raise InputError("render takes a trace or a list of them. Get one from perceptron.train or perceptron.load.")
    return traces
