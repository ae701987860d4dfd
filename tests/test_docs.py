"""The docs show what the product does. Run this file to rewrite their generated parts."""

import ast
import inspect
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import workshop
from effort import scaled
from prerequisites import program

import pdgp
from pdgp.cli.app import app
from pdgp.critique.questions import catalogue
from pdgp.experiments import journey
from pdgp.render.findings import question_rows
from pdgp.render.protocols import rule_rows, stage_diagram

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def table(rows):
    return "\n".join(
        f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    )


def api_row(name):
    thing = getattr(pdgp, name)
    shown = name
    if inspect.isfunction(thing):
        given = inspect.signature(thing).parameters.values()
        bare = [each.replace(annotation=each.empty, default=each.empty) for each in given]
        shown += str(inspect.Signature(bare))
    about = inspect.getdoc(thing) if callable(thing) else CONSTANTS[name]
    assert about and not about.startswith(f"{name}("), f"{name} has no docstring"
    return [f"`{shown}`", " ".join(about.split("\n\n")[0].split()).replace("|", "\\|")]


def api_tables():
    names = {title: [] for title in TOPICS.values()}
    for statement in ast.parse((ROOT / "pdgp/__init__.pyi").read_text(encoding="utf-8")).body:
        if isinstance(statement, ast.ImportFrom):
            topic = TOPICS[statement.module.partition(".")[0]]
            names[topic] += (each.name for each in statement.names)
    return "\n\n".join(
        f"## {title}\n\n{table([['Name', 'What it is or gives'], *map(api_row, sorted(its))])}"
        for title, its in names.items()
    )


TOPICS = {
    **dict.fromkeys(["scenario", "critique", "evaluation", "proposing"], "Scenarios and verdicts"),
    "planning": "PDDL and plans",
    "management": "Plan management",
    **dict.fromkeys(["abstract", "formats"], "Frameworks"),
    "solving": "Solving",
    **dict.fromkeys(["dialogue", "protocols"], "Dialogues and protocols"),
    **dict.fromkeys(["agents", "experiments"], "Agents and experiments"),
    **dict.fromkeys(["server", "client"], "The live referee"),
    "tdelp": "t-DeLP",
    "render": "Pictures and reports",
    "support": "Errors and examples",
}
CONSTANTS = {
    "CONCESSIONS": "The concession functions by name. Add yours to use it in a program.",
    "PDGP": "PDGP's `Referee`.",
    "STRATEGIES": "The questioning strategies by name. Add yours to use it in a command.",
}
GENERATED = {
    "api": api_tables,
    "questions": lambda: table(question_rows(pdgp.questions())),
    "rules": lambda: table(rule_rows()),
    "stages": lambda: f"```mermaid\n{stage_diagram()}\n```",
}


def regenerated(text):
    marked = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- /\2 -->)", re.DOTALL)
    return marked.sub(lambda part: f"{part[1]}{GENERATED[part[2]]()}\n{part[3]}", text)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def save_files(page):
    """A block with a title is a file that the page's commands use."""
    titled = re.compile(r'```\w+ title="(.+?)"\n(.*?)```', re.DOTALL)
    for name, text in titled.findall(page.read_text(encoding="utf-8")):
        Path(name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, cli, monkeypatch):
    if page.name == "proposing.md":  # It shows a proof, which pdgp's own planner cannot give.
        pytest.importorskip("kairos")
    save_files(page)
    text = page.read_text(encoding="utf-8")
    assert text == regenerated(text), "run python tests/test_docs.py"
    for target in re.findall(r"\]\(([\w./-]+)[#)]", text):
        assert (page.parent / target).exists(), target
    for session in blocks(page, "console"):
        for command, _, shown in (each.partition("\n") for each in session.split("$ ")[1:]):
            pattern = ".*".join(map(re.escape, shown.split("...\n")))
            status, printed, errors = cli(command)
            assert status < 2 and re.fullmatch(pattern, printed, re.DOTALL), printed + errors
    monkeypatch.setattr(catalogue, "CATALOGUE", dict(catalogue.CATALOGUE))
    for snippet in blocks(page, "python"):
        exec(snippet, {})


SCRIPTS = [
    pytest.param(page, script, id=page.name)
    for page in PAGES
    for script in blocks(page, "sh")
    if not re.search("pip install|optic-clp", script)  # CI installs; OPTIC is not ours to run.
]


@pytest.mark.parametrize(("page", "script"), SCRIPTS)
def test_scripts(page, script, tmp_path, monkeypatch):
    for tool in {"curl", "jq"} & set(re.findall(r"\w+", script)):
        program(tool)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("no_proxy", "localhost")
    save_files(page)
    for folder in ("encodings", "frameworks"):
        Path(folder).symlink_to(ROOT / folder)
    with socket.create_server(("127.0.0.1", 0)) as free:
        script = script.replace("8000", str(free.getsockname()[1]))
    with Path("printed").open("w") as printed:
        shell = subprocess.Popen(["bash", "-ec", script], stdout=printed, start_new_session=True)
    try:
        assert shell.wait(60) == 0
    finally:
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    assert re.search("Agreed: PL2|^SATISFIABLE", Path("printed").read_text(), re.MULTILINE)


HELP_EXAMPLES = [
    line
    for name in app.list_commands(None)
    if name not in ("serve", "join", "bench")  # The scripts above run the first two.
    for line in re.findall(r"^ +(pdgp .*)", app.get_command(None, name).help, re.MULTILINE)
]


@pytest.mark.parametrize("line", HELP_EXAMPLES)
def test_examples_in_help(line, cli, monkeypatch):
    monkeypatch.setattr(
        journey, "PREFERENCES", scaled(journey.PREFERENCES, {1: journey.PREFERENCES[1]})
    )
    line += scaled("", " --points 1") if " audit " in line else ""
    Path("domain.pddl").write_text(workshop.DOMAIN)
    Path("problem.pddl").write_text(workshop.PROBLEM)
    for name in ("plan.txt", "fast.plan", "safe.plan"):
        Path(name).write_text(workshop.PLAN)
    outcome = cli(line.replace("--runs 20", "--runs 1" + scaled("", " --plans 2 --steps 2-4")))
    assert outcome.status == 0, outcome.err


def picture():
    compiled = pdgp.evaluate(pdgp.read_scenario("example:journey")).compiled
    return pdgp.draw(compiled.only("PL1").value_based("Paul"))


def test_the_readme_picture_is_current():
    assert (ROOT / "docs/journey.svg").read_text(encoding="utf-8") == picture()


if __name__ == "__main__":
    (ROOT / "docs/journey.svg").write_text(picture(), encoding="utf-8")
    for path in PAGES:
        path.write_text(regenerated(path.read_text(encoding="utf-8")), encoding="utf-8")
