"""`pdgp validate`."""

from __future__ import annotations

import sys

import click

import pdgp
from pdgp.cli.options import json_option, show, time_limited
from pdgp.cli.process import NEGATIVE


@click.command()
@click.argument("domain")
@click.argument("problem")
@click.argument("plan")
@click.option(
    "--epsilon", type=float, metavar="E", help="Happenings that could interfere must be E apart."
)
@click.option(
    "--all", "consequences", is_flag=True, help="List the consequences of each root fault too."
)
@click.option("--supports", is_flag=True, help="List what makes each condition true.")
@time_limited
@json_option
def validate(
    domain: str,
    problem: str,
    plan: str,
    epsilon: float | None,
    consequences: bool,
    supports: bool,
    as_json: bool,
) -> None:
    """Check a plan against PDDL, and report every fault.

    The exit status is 1 if the plan is not valid.

    \b
    Example:
      pdgp validate domain.pddl problem.pddl plan.txt
    """
    from pdgp.render.runs import run_json, run_text

    run = pdgp.validate(domain, problem, plan, epsilon=epsilon)
    show(
        as_json,
        lambda: run_json(run, epsilon, supports=supports),
        lambda: run_text(run, epsilon, supports=supports, consequences=consequences),
    )
    if not run.valid:
        sys.exit(NEGATIVE)
