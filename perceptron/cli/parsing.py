"""Where we differ from click: options in groups, examples kept as written, and points that start with a minus."""

import re
from collections.abc import Callable
from itertools import groupby
from textwrap import dedent, indent
from typing import Any

import click

from perceptron.cli.console import say


class Option(click.Option):
    """`usual` is only shown. An option that is left out stays None, so that the library alone applies defaults."""

    def __init__(self, names: str, value: str | None, meaning: str, usual: object = None, **more: Any) -> None:
        shown = meaning if usual is None else f"{meaning}  [default: {usual}]"
        super().__init__(names.split(), metavar=value, help=shown, **more)
        self.heading = "Options"


def headed(heading: str, *options: Option) -> list[click.Parameter]:
    for option in options:
        option.heading = heading
    return list(options)


def printing(text: Callable[[click.Context], str]) -> Callable[[click.Context, click.Parameter, bool], None]:
    """The callback of a flag that prints something and exits."""

    def callback(context: click.Context, flag: click.Parameter, given: bool) -> None:
        if given:
            say(text(context))
            context.exit()

    return callback


class Command(click.Command):
    """Its `epilog` is a list of examples."""

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        if option := super().get_help_option(ctx):
            option.callback = printing(click.Context.get_help)
        return option

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [one for one in self.get_params(ctx) if isinstance(one, click.Option)]
        for heading, group in groupby(options, key=lambda one: getattr(one, "heading", "Options")):
            with formatter.section(heading):
                formatter.write_dl([record for one in group if (record := one.get_help_record(ctx))])

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            formatter.write(indent(dedent(self.epilog or "").strip(), "  "))


class PointsCommand(Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Behind a space, -3,4 is no longer taken for an option.
        return super().parse_args(ctx, [f" {arg}" if re.fullmatch(r"-[\d.].*,.*", arg) else arg for arg in args])


class Program(Command, click.Group):
    command_class = Command

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        super().format_options(ctx, formatter)
