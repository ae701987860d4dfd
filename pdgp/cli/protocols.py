"""`pdgp audit`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import pdgp
from pdgp.cli.options import json_option, progress_line, run_python, show, time_limited
from pdgp.support.errors import InputError, Place

if TYPE_CHECKING:
    from pdgp.dialogue.protocol import AnyProtocol


@click.command()
@click.argument("protocol")
@click.option("--agents", type=int, help="2 by default.")
@click.option("--plans", type=int, help="Plans or options to propose; 2 by default.")
@click.option("--questions", type=int, help="Different critical questions; 1 by default.")
@click.option("--actions", type=int, help="Actions to offer in refinement; 1 by default.")
@click.option("--points", type=int, help="The most attacks, requests and the like on record.")
@time_limited
@json_option
def audit(protocol: str, as_json: bool, **bounds: int | None) -> None:
    """Check a protocol against the desiderata, by visiting every state.

    PROTOCOL is pdgp, deliberation, negotiation, pdgp-as-printed, or a Python file that sets
    PROTOCOL.

    \b
    Example:
      pdgp audit pdgp --plans 1
    """
    from pdgp.render.protocols import audit_json, audit_text

    chosen = _defined_in(protocol) if protocol.lower().endswith(".py") else protocol
    given = {name: bound for name, bound in bounds.items() if bound is not None}
    with progress_line("states found so far") as progress:
        found = pdgp.audit(chosen, progress=progress, **given)
    show(as_json, lambda: audit_json(found), lambda: audit_text(found))


def _defined_in(path: str) -> AnyProtocol:
    if not isinstance(found := run_python(path).get("PROTOCOL"), pdgp.Protocol):
        hint = "expected PROTOCOL = an instance of your subclass of pdgp.Protocol"
        raise InputError("it defines no protocol", hint, Place(path))
    return found
