"""`pdgp solve` and `pdgp audiences`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import pdgp
from pdgp.cli.failures import wanted
from pdgp.cli.options import (
    from_option,
    json_option,
    say,
    show,
    time_limited,
    timeout_option,
    to_json,
)
from pdgp.cli.process import time_limit
from pdgp.render.extensions import (
    acceptance_text,
    labelling_text,
    parse_set,
    set_text,
    survey_json,
    survey_text,
)
from pdgp.support.errors import InputError, TimeLimitError
from pdgp.support.wording import Lines

if TYPE_CHECKING:
    from pdgp.abstract import Framework
    from pdgp.solving.tasks import Options


@click.command()
@click.argument("file")
@click.option(
    "-s",
    "--semantics",
    default="preferred",
    show_default=True,
    metavar="NAME",
    help=(
        "conflict-free, admissible, complete, grounded, "
        "preferred, stable, semi-stable, stage or ideal; or your own encoding, FILE.lp."
    ),
)
@click.option(
    "--audience", metavar="ORDER", help='Such as "life > property"; replaces the file\'s own.'
)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Stop after N extensions.")
@click.option("--one", is_flag=True, help="Find one extension: the same as --limit 1.")
@click.option(
    "--labellings", is_flag=True, help="Also list what each extension defeats, and the rest."
)
@click.option("--count", is_flag=True, help="Count the extensions.")
@click.option("--credulous", metavar="ARGUMENT", help="Is it in some extension?")
@click.option("--sceptical", "--skeptical", metavar="ARGUMENT", help="Is it in every extension?")
@click.option(
    "--accepted",
    type=click.Choice(["credulous", "sceptical"]),
    help="List all that are so accepted.",
)
@click.option("--verify", metavar="SET", help='Is this set, such as "a,c", an extension?')
@click.option("--threads", type=int, metavar="N", help="By default one for each core, up to four.")
@timeout_option
@from_option
@json_option
def solve(
    file: str, source_format: str | None, timeout: float | None, as_json: bool, **given: Any
) -> None:
    """Find a framework's extensions, or answer a question on them.

    \b
    Examples:
      pdgp solve example:weather
      pdgp solve example:hal-carla --audience "life > property"
      pdgp solve example:floating -s stable --sceptical d
    """
    from pdgp.solving.semantics import semantics_named

    questions = ("count", "credulous", "sceptical", "accepted", "verify")
    asked = [name for name in questions if given[name] not in (None, False)]
    # These three combine with each other, so they count as one question.
    asked += [name for name in ("labellings", "limit", "one") if given[name]][:1]
    if len(asked) > 1:
        cause = f"--{asked[0]} and --{asked[1]} ask different questions"
        raise InputError(cause, "give one of them")
    with time_limit(timeout) as remaining:
        semantics = str(semantics_named(given["semantics"]))
        framework = pdgp.read_framework(file, source_format)
        options: Options = {
            "audience": given["audience"],
            "threads": given["threads"],
            "timeout": remaining(),
        }
        if not asked or asked[0] in ("labellings", "limit", "one"):
            find = pdgp.labellings if given["labellings"] else pdgp.extensions
            limit = 1 if given["one"] else given["limit"]
            stream = _stream_json if as_json else _stream_text
            found = find(framework, semantics, limit=limit, **options)
            stream(found, semantics, given["labellings"])
        else:
            document, text = _answer(framework, semantics, asked[0], given[asked[0]], options)
            say(to_json({"semantics": semantics, **document}) if as_json else text)


def _answer(
    framework: Framework, semantics: str, question: str, subject: str, options: Options
) -> tuple[dict[str, object], str]:
    if question == "count":
        count = pdgp.count_extensions(framework, semantics, **options)
        return {"count": count}, str(count)
    if question == "accepted":
        find = pdgp.credulously_accepted if subject == "credulous" else pdgp.sceptically_accepted
        names = find(framework, semantics, **options)
        return {"accepted": names}, set_text(names)
    if question == "verify":
        holds = pdgp.is_extension(framework, members := parse_set(subject), semantics, **options)
        answer_word, verb = ("yes", "is") if holds else ("no", "is not")
        return {"extension": holds}, f"{answer_word}: {set_text(members)} {verb} {semantics}"
    ask = pdgp.credulous if question == "credulous" else pdgp.sceptical
    answer = ask(framework, subject, semantics, **options)
    return {"argument": subject, **answer._asdict()}, acceptance_text(answer, subject, semantics)


def _stream_text(found: Iterator[Any], semantics: str, labelled: bool) -> None:
    lines = map(labelling_text if labelled else set_text, found)
    print(next(lines, f"no {semantics} extension"), flush=True)
    for line in lines:
        print(line, flush=True)


def _stream_json(found: Iterator[Any], semantics: str, labelled: bool) -> None:
    """Print the results as one JSON document, each as it is found.

    Nothing is printed before the first result, so that an empty list always means none.
    """
    items = (
        to_json(dict(zip(("in", "out", "undecided"), each, strict=True)) if labelled else each)
        for each in found
    )
    key = "labellings" if labelled else "extensions"
    print(f'{{"semantics": {to_json(semantics)}, "{key}": [{next(items, "")}', end="")
    wanted.json = False  # A second document would spoil the one that has been begun.
    try:
        for item in items:
            print(f",\n{item}", end="", flush=True)
    except TimeLimitError:
        print('], "timed_out": true}')
        raise
    print("]}")


@click.command()
@click.argument("file")
@click.option(
    "--audience",
    metavar="PARTIAL",
    help="Consider only orders that fit this one; replaces the file's own.",
)
@click.option(
    "--conditions", is_flag=True, help="Also say which orders accept each subjective argument."
)
@time_limited
@from_option
@json_option
def audiences(
    file: str, audience: str | None, source_format: str | None, conditions: bool, as_json: bool
) -> None:
    """Give each argument's status over every order of values.

    An argument is objective if every order accepts it, indefensible if none does, and otherwise
    subjective. A subjective one comes with an order for each outcome.

    \b
    Example:
      pdgp audiences example:hal-carla
    """
    framework = pdgp.read_framework(file, source_format)
    found = pdgp.survey(framework, audience)
    if not (conditions and isinstance(framework, pdgp.ValueFramework)):
        show(as_json, lambda: survey_json(found), lambda: survey_text(found))
        return
    from pdgp.render.explanations import condition_json, condition_text

    when = {
        name: pdgp.acceptance_condition(framework, name, audience)
        for name in found
        if found[name].status == "subjective"
    }
    lines = (f"{name} is {condition_text(each)}." for name, each in when.items())
    documents = {"conditions": {name: condition_json(each) for name, each in when.items()}}
    show(
        as_json,
        lambda: survey_json(found) | documents,
        lambda: Lines.of([survey_text(found), "", *lines]),
    )
