"""What every command owes its user: no lost file, no forged text, and a plain failure."""

import json
import os
import re
import shutil
import subprocess
import unicodedata
from pathlib import Path

import click
import pytest
from referees import PDGP

import pdgp
from pdgp.cli.app import app

COMMANDS = {name: app.get_command(None, name) for name in app.list_commands(click.Context(app))}
LOST = '--plan by-van --learn "(not (way van bridge clinic))"'
RUNS = {
    # For each command, a line that works in the folder `desk`, and the files that it reads.
    "evaluate": ("delivery.toml", ""),
    "critique": ("delivery.toml", ""),
    "compile": ("delivery.toml --as dung --to apx", "delivery.toml domain.pddl"),
    "init": ("domain.pddl problem.pddl van.plan", "domain.pddl van.plan"),
    "questions": ("", ""),
    "propose": ("delivery.toml --timeout 20", "delivery.toml problem.pddl"),
    "validate": ("domain.pddl problem.pddl van.plan", ""),
    "plan": ("delivery.toml --agent driver -n 1 --timeout 20", "delivery.toml problem.pddl"),
    "build": ("relay.toml", "relay.toml domain.pddl"),
    "update": (f"delivery.toml {LOST}", "delivery.toml problem.pddl"),
    "explain": ("delivery.toml by-van", ""),
    "draw": ("delivery.toml --transcript t.dialogue --to svg", "t.dialogue problem.pddl"),
    "report": ("delivery.toml --transcript t.dialogue", "delivery.toml t.dialogue domain.pddl"),
    "simulate": ("delivery.toml", "delivery.toml domain.pddl"),
    "check": ("t.dialogue", ""),
    "format": ("t.dialogue", "t.dialogue"),
    "join": ("http://127.0.0.1:0 --scenario delivery.toml", "delivery.toml problem.pddl"),
    "audit": ("pdgp --plans 1 --actions 0 --questions 0", ""),
    "warrant": ('oslo.tdelp "at_oslo(ann) @ 5"', "oslo.tdelp"),
    "negotiate": ("picture-mirror.tdelp", "picture-mirror.tdelp"),
    "solve": ("nixon.apx", ""),
    "audiences": ("hal-carla.apx", ""),
    "convert": ("nixon.apx --to tgf", "nixon.apx"),
    "generate": ("grid -n 9", ""),
    "experiment": ("sweep --agents 2 --conflict 0 --evidence 0 --runs 1", ""),
    "bench": ("suite.toml --task SE-ST", "suite.toml"),
    "examples": ("", ""),
    "serve": ("--port 0", ""),
}
ENDING = [name for name in RUNS if name not in ("join", "serve")]


def having(option):
    return [name for name, its in COMMANDS.items() if any(option in p.opts for p in its.params)]


def line(name, more=""):
    return f"pdgp {name} {RUNS[name][0]} {more}"


def shell(text, **environment):
    text = re.sub(r"\bpdgp(?= [a-z-]+\b)", " ".join(PDGP), text, count=1)
    return subprocess.run(
        ["bash", "-c", text],
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | environment,
    )


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def desk(cli, tmp_path):
    for name in ("delivery", "oslo", "picture-mirror", "nixon", "hal-carla"):
        pdgp.copy_example(name)
    shutil.copytree("delivery", ".", dirs_exist_ok=True)
    steps = pdgp.read_scenario("delivery.toml").plans["by-van"].plan.steps
    Path("van.plan").write_text("\n".join(map(str, steps)))
    Path("suite.toml").write_text('tiny = { family = "grid", size = 9 }')
    cli("pdgp simulate delivery.toml -o t.dialogue")
    return cli


def test_every_command_is_covered():
    assert RUNS.keys() == COMMANDS.keys()


@pytest.mark.parametrize("name", [name for name in having("--output") if RUNS[name][1]])
def test_no_output_is_an_input_however_it_is_spelt(desk, name):
    for number, file in enumerate(RUNS[name][1].split()):
        Path(soft := f"soft{number}.svg").symlink_to(file)
        Path(hard := f"hard{number}").hardlink_to(file)
        before = contents()
        for spelling in (file, f"delivery/../{file}", soft, hard):
            status, _, error = desk(line(name, f"-o {spelling}"))
            assert (status, contents()) == (2, before), spelling
            assert re.search("destroy|exists|folder|HTML|name", error), error


@pytest.mark.parametrize("name", having("--save"))
def test_two_outputs_are_not_one_file(desk, name):
    assert desk(line(name, "-o x --save ./x")).status == 2 and not Path("x").exists()


@pytest.mark.parametrize("name", ["experiment", "bench"])
def test_results_replace_only_their_own(desk, name):
    assert [desk(line(name, "-o out")).status for _ in range(2)] == [0, 0]
    Path("out/results.csv").write_text("mine\n")
    assert desk(line(name, "-o out")).status == 2
    assert Path("out/results.csv").read_text() == "mine\n"
    Path("out/results.csv").unlink()
    journal = Path("out/journal.jsonl")
    journal.write_text(f"[1\n{journal.read_text()}")
    status, _, error = desk(line(name, "-o out"))
    assert status == 2 and "journal.jsonl:1" in error


WRITERS = ["compile", "draw", "report", "simulate", "format", "negotiate", "convert", "update"]


@pytest.mark.parametrize("name", WRITERS)
def test_a_log_is_appended_to_and_a_name_does_not_lie(desk, name):
    Path("log").write_text("earlier\n")
    assert shell(line(name, "-o /dev/stdout >> log")).returncode == 0
    assert re.match(r"earlier\n.", Path("log").read_text())
    assert desk(line(name, "-o r.pdf")).status == 2 and not Path("r.pdf").exists()
    Path("loop").symlink_to("loop")
    assert desk(line(name, "-o loop")).status == 2


def test_a_report_is_written_again(desk):
    assert [desk(line("report", "-o r.html")).status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ENDING)
def test_an_answer_that_cannot_be_written_is_a_failure(desk, name):
    for redirection in (">/dev/full", ">&-") if Path("/dev/full").exists() else (">&-",):
        run = shell(line(name, redirection))
        assert (run.returncode, "Traceback" in run.stderr) == (2, False), run.stderr


@pytest.mark.parametrize("name", RUNS)
def test_with_json_errors_are_json(desk, name):
    Path("loop").symlink_to("loop")
    looped = re.sub(r"\S+\.(toml|pddl|dialogue|tdelp|apx)", "loop", line(name, "--json"))
    lines = [line(name, "--json --no-such-option"), *[looped] * ("loop" in looped)]
    for status, printed, error in map(desk, lines):
        assert status == 2 and json.loads(printed)["error"]["message"] in error


@pytest.mark.parametrize("name", [name for name in having("--timeout") if name in ENDING])
def test_a_time_limit_may_be_endless(desk, name):
    for seconds in ("inf", "1e10"):
        assert desk(line(name, f"--timeout {seconds}")).status in (0, 1)
    assert desk(line(name, "--timeout nan")).status == 2


def test_huge_numbers_and_hard_limits(desk):
    assert len(desk(line("solve", f"--limit {10**23} --json")).json["extensions"]) == 2
    Path("planner.sh").write_text(f"#!/bin/sh\ncat {Path('van.plan').resolve()}")
    Path("planner.sh").chmod(0o755)
    for text in (line("bench"), line("plan", "--planner ./planner.sh")):
        run = shell(f"ulimit -v 3000000 -t 50; {text}")
        assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("command", ["update s.toml --learn '(not (h))'", "build s.toml --plan P"])
def test_a_timeout_stops_the_checking_of_plans(cli, command):
    Path("d.pddl").write_text(
        """(define (domain d) (:predicates (p ?a ?b ?c) (g) (h))
        (:action a :parameters () :effect (g)
          :precondition (and (h) (forall (?a ?b ?c) (not (p ?a ?b ?c)))))
        (:action b :parameters (?a ?b ?c ?d ?e) :effect (and (h) (p ?a ?d ?e))))"""
    )
    things = " ".join(f"o{n}" for n in range(95))
    Path("p.pddl").write_text(
        f"(define (problem p) (:domain d) (:objects {things}) (:init (h)) (:goal (g)))"
    )
    Path("s.toml").write_text(
        'domain = "d.pddl"\nproblem = "p.pddl"\n[agents.A]\n[plans.P]\nsteps = "(a)"'
    )
    assert shell(f"pdgp {command} --timeout 0.2").returncode == 3


def test_the_stated_number_of_values_is_taken(cli):
    def with_values(count):
        values = "".join(f"v{n} = {{}}\n" for n in range(count))
        plan = '[plans.P]\npromotes = ["v0"]\ndemotes = ["v1"]'
        Path("s.toml").write_text(f"[values]\n{values}[agents.A]\n{plan}")
        commands = ["evaluate {}", "explain {} P", "report {}", "compile {} --to apx"]
        return {cli(f"pdgp {each.format('s.toml')}").status for each in commands}

    assert (with_values(200), with_values(201)) == ({0}, {2})


EVIL = r"x\u001b[2J\u0000\u009b\u202e\r\nRecommended: Evil"


def test_text_stays_text_in_every_command(desk):
    text = Path("delivery.toml").read_text()
    for old in ("plans.by-van", "agents.clerk"):
        text = text.replace(old, f'{old.split(".")[0]}."{EVIL}{old[0]}"')
    text = text.replace('by = "driver"', f'by = "driver"\nlabel = "{EVIL}"')
    Path("delivery.toml").write_text(
        re.sub("title = .*", lambda _: f'title = "{EVIL}"', text.replace("trust =", "#"))
    )
    framework = pdgp.ValueFramework({json.loads(f'"{EVIL}"'): "v"}, [])
    pdgp.write_framework(framework, "f.json")
    Path("t.dialogue").unlink()
    assert desk("pdgp simulate delivery.toml -o t.dialogue").status == 0
    plan = json.loads(f'"{EVIL}p"')
    lines = [line(name).replace("by-van", f"'{plan}'") for name in RUNS if "delivery" in line(name)]
    lines += [
        line("check"),
        line("format"),
        "pdgp evaluate t.dialogue",
        "pdgp explain delivery.toml nothing",
    ]
    lines += [
        f"pdgp {each} f.json" for each in ("solve", "solve --labellings", "audiences", "draw")
    ]
    shown = 0
    for each in (each + more for each in lines if "join" not in each for more in ("", " --json")):
        _, printed, error = desk(each)
        output = printed + error
        controls = {c for c in output if unicodedata.category(c) in ("Cc", "Cf")}
        assert controls <= {"\n", "\t"} and not re.search(r"^\s*Recommended: Evil", output, re.M), (
            each
        )
        shown += "Evil" in output
    assert shown > 25


NEVER = """import pdgp
def never(look):
    yield pdgp.Point(look.proposal.name, "no plan will do")
pdgp.register_question(pdgp.Question("CQX-01", 4, "suitability", "?", pdgp.Force.OBJECTION, never))
"""


def test_a_plugin_reaches_workers_that_are_not_forked_and_a_resumed_run(cli):
    Path("q.py").write_text(NEVER)
    Path("spawn.py").write_text('import multiprocessing\nmultiprocessing.set_start_method("spawn")')

    def results(options, more):
        run = shell(f"pdgp {options} experiment {RUNS['experiment'][0]} --runs 2 {more}")
        assert run.returncode == 0, run.stderr
        return re.sub(
            r",[0-9.e-]+$", "", Path(more.split()[-1], "results.csv").read_text(), flags=re.M
        )

    plain, alone = results("", "-o a"), results("--plugin q.py", "-o b")
    assert results("--plugin spawn.py --plugin q.py", "--workers 2 -o c") == alone != plain
    assert results("--plugin q.py", "-o a") == alone
