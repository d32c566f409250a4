"""`perceptron.render`: traces in, files out."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Unpack

from perceptron.export.cache import Cache, cache_folder
from perceptron.export.exporter import Exporter
from perceptron.export.formats import check_options, check_outputs, format_of, output_paths
from perceptron.export.progress import progress_bar
from perceptron.export.screen import Player, play_beats
from perceptron.export.spool import Spool
from perceptron.files import PathLike, replacing_all
from perceptron.film.options import RenderOptions, choose
from perceptron.film.request import RenderRequest
from perceptron.film.script_writer import require_unedited
from perceptron.messages import InputError, each_note_once
from perceptron.trace.model import Trace


@dataclass(frozen=True)
class Render:
    """The files that were written. It stands for the first wherever a path is wanted, and shows in a notebook."""

    paths: tuple[Path, ...]

    def __fspath__(self) -> str:
        return str(self.paths[0])

    def _repr_html_(self) -> str:
        names = f"<pre>{escape(', '.join(map(str, self.paths)))}</pre>"
        shown = next((path for path in self.paths if format_of(path).inline and path.exists()), None)
        if not shown:
            return names
        # Embedded, because a hosted notebook cannot link to its machine's files.
        source = f"data:{format_of(shown).inline};base64,{b64encode(shown.read_bytes()).decode()}"
        if format_of(shown).kind == "video":
            return f'<video controls style="max-width: 100%" src="{source}"></video>{names}'
        return f'<img alt="" style="max-width: 100%" src="{source}">{names}'


def render(
    source: Trace | Sequence[Trace] | None = None,
    output: PathLike | Sequence[PathLike] | None = None,
    **options: Unpack[RenderOptions],
) -> Render:
    """Render a trace, or several for `scene="compare"`, to one file or more. The suffix picks the format.

    Options mirror the command line's, and `scene` may be a Manim scene. Nothing is written unless everything is made.
    """
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    player: Player = play_beats
    outsider = None
    if isinstance(given.get("scene"), type):
        from perceptron.export.manim_scene import unpacked

        source, given, player, outsider = unpacked(source, given)
    chosen = replace(choose(given), outsider=outsider)
    paths = output_paths(output, chosen)
    check_outputs(paths, [given[name] for name in ("theme", "script", "voice") if name in given])
    check_options(paths, chosen)
    with each_note_once():
        _export(RenderRequest(_traces(source), chosen), paths, player)
    return Render(paths)


def _export(request: RenderRequest, paths: Sequence[Path], player: Player) -> None:
    check_outputs(paths, request.inputs)
    for path in paths:
        if format_of(path).kind == "script":
            require_unedited(path)
    cache = Cache(cache_folder() if request.options.cache else None)
    # The system's temporary folder may be in memory, and the output's disk must have room for the film anyway.
    folder = next(folder for folder in paths[0].resolve().parents if folder.exists())
    with progress_bar(request.options.progress) as bar, TemporaryFile(dir=folder) as file, cache:
        exporter = Exporter(request, player, cache, Spool(file), bar)
        for path in paths:
            exporter.prepare(path)
        with replacing_all(paths) as drafts:
            for path, draft in zip(paths, drafts, strict=True):
                exporter.make(path, draft)


def _traces(source: Any) -> Sequence[Trace]:
    if source is None:
        return []
    traces = source if isinstance(source, list | tuple) else [source]
    if not all(isinstance(trace, Trace) for trace in traces):
        raise InputError("render takes a trace or a list of them. Get one from perceptron.train or perceptron.load.")
    return traces
