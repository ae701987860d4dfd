"""`pdgp examples`."""

from __future__ import annotations

import click

import pdgp
from pdgp.cli.options import json_option, show
from pdgp.render.tables import aligned
from pdgp.support.file_kinds import kind_of
from pdgp.support.files import read_source


@click.command()
@click.argument("name", required=False)
@click.argument("folder", required=False)
@click.option(
    "-o", "--output", default=".", metavar="FOLDER", help="Where to copy it; the same as FOLDER."
)
@json_option
def examples(name: str | None, folder: str | None, output: str, as_json: bool) -> None:
    """List the shipped examples, or copy one out.

    Any command takes example:NAME in place of a file.

    \b
    Example:
      pdgp examples journey -o my-copy
    """
    if name:
        copy = str(pdgp.copy_example(name, folder or output))
        show(as_json, lambda: {"file": copy}, lambda: copy)
        return
    found = [
        {
            "name": each,
            "kind": str(kind_of(path)),
            "about": read_source(path).text.partition("\n")[0].lstrip("#% "),
        }
        for each, path in pdgp.examples().items()
    ]
    rows = ([f"example:{each['name']}", each["kind"], each["about"]] for each in found)
    show(as_json, lambda: {"examples": found}, lambda: aligned(rows))
