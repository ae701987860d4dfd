"""`pdgp propose`, `pdgp validate` and `pdgp plan`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

import pdgp
from pdgp.cli.failures import NEGATIVE, TIMED_OUT
from pdgp.cli.options import json_option, planner_options, show, time_limited
from pdgp.cli.process import searching, time_limit
from pdgp.cli.waiting import tell_progress
from pdgp.support.errors import InputError
from pdgp.support.file_kinds import Kind, kind_of
from pdgp.support.files import check_new, create_texts, read_source
from pdgp.support.wording import counted


@click.command()
@click.argument("scenario")
@click.option(
    "-n",
    "--count",
    type=click.IntRange(1),
    default=1,
    help="Give up to this many, of which none beats another for everyone.",
)
@click.option("-o", "--output", metavar="PLANFILE", help="Write the best plan here.")
@planner_options
@json_option
def propose(scenario: str, output: str | None, as_json: bool, **search: Any) -> None:
    """Find a plan that every agent accepts.

    If there is none, it says which demands collide, and offers a compromise.

    \b
    Example:
      pdgp propose example:festival
    """
    from pdgp.render.proposed import proposed_json, proposed_text

    def progress(examined: int) -> None:
        tell_progress(f"{counted(examined, 'plan')} examined")

    check_new(output)
    with searching(search["timeout"]):
        proposed = pdgp.propose(scenario, progress=progress, **search)
    show(as_json, lambda: proposed_json(proposed), lambda: proposed_text(proposed))
    if output and proposed.plan is not None:
        create_texts({Path(output): str(proposed.plan)})
    if proposed.outcome == "timeout":
        sys.exit(TIMED_OUT)


@click.command()
@click.argument("domain")
@click.argument("problem")
@click.argument("plan")
@click.option(
    "--epsilon",
    type=float,
    metavar="E",
    help="Happenings that could interfere must be E apart; durations may be E out.",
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


@click.command()
@click.argument("scenario")
@click.option("--agent", help="Whose beliefs to plan from.")
@click.option(
    "-n",
    "--count",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    help="How many plans to look for.",
)
@planner_options
@click.option(
    "-o", "--output", metavar="FOLDER", help="Save the plans there as AGENT-1.plan and so on."
)
@json_option
def plan(
    scenario: str, agent: str | None, output: str | None, as_json: bool, **search: Any
) -> None:
    """Find distinct plans from one agent's beliefs, and check each.

    For a .tdelp file, it finds a cheapest partial-order plan instead.

    \b
    Examples:
      pdgp plan example:journey --agent Paul
      pdgp plan example:oslo
    """
    from pdgp.render.runs import found_json, found_text

    if kind_of(scenario) is Kind.PROGRAM:
        _plan_in_tdelp(scenario, agent, search["timeout"], as_json)
        return
    with time_limit(search["timeout"]):
        given = pdgp.read_scenario(scenario)
    if agent is None and len(given.agents) > 1:
        raise InputError("say whose beliefs, with --agent", f"there are: {', '.join(given.agents)}")
    agent = agent or next(iter(given.agents))
    with searching(search["timeout"]):
        found = pdgp.plan_for(given, agent, **search)
    if output:
        stem = "".join(char if char.isalnum() else "-" for char in agent)
        create_texts(
            {
                Path(output, f"{stem}-{n}.plan"): str(run.plan)
                for n, run in enumerate(found.plans, 1)
            }
        )
    show(as_json, lambda: found_json(found), lambda: found_text(found, agent))


def _plan_in_tdelp(file: str, agent: str | None, timeout: float, as_json: bool) -> None:
    from pdgp.render.negotiations import partial_plan_json, partial_plan_text

    source = read_source(file)
    with time_limit(timeout), source.blamed():
        program = pdgp.parse_program(source)
        found = pdgp.cheapest_plan(program, agent)
    bounded = all(g.deadline is not None for g in program.party(program.sole_planner(agent)).goals)
    none = (
        "There is no plan." if bounded else "No plan was found. With a deadline, that is a proof."
    )
    show(
        as_json,
        lambda: partial_plan_json(found),
        lambda: partial_plan_text(found) if found else none,
    )
