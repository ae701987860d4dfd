"""`pdgp`: the list of commands. Each one's module is imported only when it is needed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

import click

import pdgp
from pdgp.cli.failures import report_as_json, wanted
from pdgp.cli.options import run_python
from pdgp.cli.process import launch
from pdgp.support.errors import InputError, unknown

_JOBS = {
    "Decide between plans": {
        "scenarios": ["evaluate", "critique", "compile", "init", "questions"],
        "plans": ["propose", "validate", "plan"],
    },
    "Build and repair plans": {"management": ["build", "update"]},
    "Explain and show": {"views": ["explain", "draw", "report"]},
    "Play and follow dialogues": {
        "dialogues": ["simulate", "check", "format"],
        "referee": ["serve", "join"],
        "protocols": ["audit"],
    },
    "Reason about time, and negotiate": {"negotiation": ["warrant", "negotiate"]},
    "Solve frameworks": {"solve": ["solve", "audiences"], "frameworks": ["convert", "generate"]},
    "Measure and explore": {"experiments": ["experiment", "bench"], "examples": ["examples"]},
}
_MODULES = {
    name: module for job in _JOBS.values() for module, names in job.items() for name in names
}


@contextmanager
def _as_json_too() -> Iterator[None]:
    """Report click's usage errors as JSON too, as click prints them only as text."""
    try:
        yield
    except click.ClickException as error:
        report_as_json("usage", InputError(error.format_message(), "see --help"))
        raise


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        wanted.json = "--json" in args
        with _as_json_too():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _as_json_too():
            return super().invoke(ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _MODULES:
            raise unknown("command", cmd_name, _MODULES)
        members = vars(import_module(f"pdgp.cli.{_MODULES[cmd_name]}")).values()
        return next(
            each for each in members if isinstance(each, click.Command) and each.name == cmd_name
        )

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, modules in _JOBS.items():
            names = [name for names in modules.values() for name in names]
            with formatter.section(job):
                formatter.write_dl(
                    [(f"{n:10}", self.get_command(ctx, n).get_short_help_str(66)) for n in names]
                )


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(pdgp.__version__, message="pdgp %(version)s")
@click.option(
    "--plugin",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False),
    help="Run this Python file first, for example to register a question.",
)
def app(plugin: tuple[str, ...]) -> None:
    """Say which plan is acceptable to whom, and why.

    \b
    Example:
      pdgp evaluate example:journey
    """
    for path in plugin:
        run_python(path)


def main() -> None:
    launch(lambda: app(prog_name="pdgp"))
