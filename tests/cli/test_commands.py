"""The commands: their output, exit statuses and refusals."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from referees import PDGP

import pdgp
from pdgp.cli.app import app


@pytest.mark.parametrize("command", app.list_commands(None))
def test_help_has_an_example_and_json(cli, command):
    text = cli(f"pdgp {command} --help").out
    assert f"\n    pdgp {command} " in text
    assert "--json" in text


def test_every_public_name_resolves():
    assert all(getattr(pdgp, name) for name in dir(pdgp))


def test_evaluate(cli):
    document = cli("pdgp evaluate example:journey --json --audience 'duration>money'").json
    assert list(document["audiences"]) == ["John", "Paul", "duration>money"]
    assert document["audiences"]["John"]["chosen"] == ["PL1"]
    assert document["audiences"]["Paul"]["plans"]["PL1"]["verdict"] == "rejected"
    assert [plan["status"][:3] for plan in document["plans"].values()] == [
        "sub",
        "obj",
        "sub",
        "sub",
        "ind",
        "ind",
    ]
    assert document["recommended"] == "PL2"
    assert (
        "PL1 (coach) is rejected for Paul: it demotes comfort, which Paul ranks above money."
        in cli("pdgp evaluate example:journey").out
    )


def test_compile_then_solve_and_survey(cli):
    cli("pdgp compile example:journey --as vaf -o j.apx")
    assert (
        cli("pdgp audiences j.apx --json").json["arguments"]["plan(PL5)"]["status"]
        == "indefensible"
    )
    cli("pdgp compile example:journey --as eaf --audience John -o j.json")
    (extension,) = cli("pdgp solve j.json --json").json["extensions"]
    assert [name for name in extension if name.startswith("plan")] == [
        "plan(PL1)",
        "plan(PL2)",
        "plan(PL4)",
    ]
    assert cli("pdgp compile example:journey -o j.tgf").status == 2
    assert not Path("j.tgf").exists()


def test_validate(cli, files):
    good, bad = (cli(f"pdgp validate d.pddl p.pddl {name}.plan --json") for name in ("good", "bad"))
    assert (good.status, good.json["valid"], good.json["makespan"], good.json["faults"]) == (
        0,
        True,
        5,
        [],
    )
    assert (bad.status, bad.json["faults"][0]["question"]) == (1, "CQPP-04")
    assert "durations match within 0.001" in cli("pdgp validate d.pddl p.pddl good.plan").out
    assert cli("pdgp validate d.pddl p.pddl good.plan --epsilon 0.01").status == 1


def test_critique(cli):
    findings = cli("pdgp critique example:ngo --plan PL_A --json").json["findings"]
    assert [f["defeats"] for f in findings] == sorted(
        (f["defeats"] for f in findings), reverse=True
    )
    assert findings[0]["beliefs"] == {"PKF": "(saferoute z2 z6)", "NGO": "(not (saferoute z2 z6))"}
    assert len(cli("pdgp questions --json").json["questions"]) == 37


def test_examples_can_be_copied_out(cli):
    assert cli("pdgp examples ngo").out.strip() == str(Path("ngo/ngo.toml"))
    assert cli("pdgp evaluate ngo/ngo.toml").out == cli("pdgp evaluate example:ngo").out
    assert cli("pdgp examples ngo").status == 2


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", "{1, 3, 4}"),
        ("-s CO --count", "2"),
        ("-s complete --limit 1", "{1, 3}"),
        ("-s grounded --labellings", "in {1, 3}  out {2}  undecided {4, 5}"),
        ("-s complete --accepted sceptical", "{1, 3}"),
        ("--verify 1,3", "no: {1, 3} is not preferred"),
        ("--credulous 5", "no: no preferred extension holds 5"),
        ("-s complete --sceptical 4", "no: this complete extension leaves out 4\n{1, 3}"),
    ],
)
def test_solve(cli, files, options, expected):
    assert cli(f"pdgp solve g.af {options}").out == expected + "\n"


def test_no_extension_differs_from_an_empty_one(cli):
    assert cli("pdgp solve example:odd-cycle -s stable --json").json["extensions"] == []
    assert cli("pdgp solve example:odd-cycle --json").json["extensions"] == [[]]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("-p SE-PR -f g.af", "w 1 3 4"),
        ("-p DC-CO -f g.af -a 4", "YES\nw 1 3 4"),
        ("-p DC-CO -f g.af -fo i23 -a 2", "NO"),
        ("-p DS-CO -f g.af -a 4", "NO\nw 1 3"),
        ("-p DS-PR -f g.af -a 4", "YES"),
        ("-p CE-CO -f g.af", "2"),
        ("-p EE-ST -f g.af", "w 1 3 4"),
        ("-p SE-ST -f example:odd-cycle", "NO"),
        ("-p SE-PR -f example:odd-cycle", "w"),
    ],
)
def test_iccma(cli, files, options, expected):
    assert cli(f"pdgp-iccma {options}") == (0, expected + "\n", "")


def test_iccma_describes_itself(cli):
    assert cli("pdgp-iccma").out.startswith(f"pdgp {pdgp.__version__}\n")
    assert {"DC-SST", "SE-ID", "EE-STG"} < set(
        cli("pdgp-iccma --problems").out.strip("[]\n").split(",")
    )


def test_a_misspelt_value_is_not_taken_as_unranked(cli):
    assert (
        "did you mean 'life'?"
        in cli("pdgp solve example:hal-carla --audience 'lfe > property'").err
    )


def test_standard_input_and_output():
    done = subprocess.run(
        [*PDGP, "convert", "-", "--to", "tgf"],
        input="arg(a). att(a,a).",
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (0, "a\n#\na a\n")


ANNOUNCING = """import clingo
def solve(*given, solve=clingo.Control.solve, **named):
    print("searching", flush=True)
    return solve(*given, **named)
clingo.Control.solve = solve
"""


def test_a_timeout_and_an_interrupt_stop_a_hard_search(cli):
    cli("pdgp generate erdos-renyi -n 1500 --degree 40 --mutual 0 -o hard.af")
    solving = ["solve", "hard.af", "-s", "stable", "--json"]
    timed = subprocess.run(
        [*PDGP, *solving, "--timeout", "0.5"], capture_output=True, text=True, timeout=60
    )
    assert (timed.returncode, json.loads(timed.stdout)["error"]["kind"]) == (3, "timeout")
    Path("announcing.py").write_text(ANNOUNCING)
    command = [*PDGP, "--plugin", "announcing.py", *solving]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        try:
            assert running.stdout.readline() == b"searching\n"
            running.send_signal(signal.SIGINT)
            assert (running.wait(60), running.stderr.read()) == (-signal.SIGINT, b"")
        finally:
            running.kill()


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("evaluate example:weather", "pdgp solve"),
        ("solve example:journey", "pdgp evaluate"),
        ("check example:oslo", "pdgp warrant"),
        ("negotiate example:restaurant", "pdgp check"),
        ("warrant example:journey p", "pdgp evaluate"),
    ],
)
def test_a_file_for_another_command_is_named(cli, line, advice):
    outcome = cli(f"pdgp {line}")
    assert outcome.status == 2 and advice in outcome.err


def test_a_misnamed_file_is_still_read(cli):
    Path("f.toml").write_text("arg(a).")
    assert cli("pdgp solve f.toml").out == "{a}\n"


def test_an_error_does_not_repeat_an_endless_name(cli):
    Path("f.apx").write_text(f"arg(a). att(a, {'x' * 100_000}).")
    outcome = cli("pdgp solve f.apx")
    assert outcome.status == 2 and len(outcome.err) < 1000


def test_waiting_is_shown_on_a_terminal_and_then_wiped():
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    line = [sys.executable, "-m", "pdgp", "solve", "-"]
    with subprocess.Popen(
        line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=theirs
    ) as run:
        assert os.read(ours, 100).startswith(b"\r\x1b[Kworking, 1 s")
        assert run.communicate(b"arg(a).")[0] == b"{a}\n"
    assert os.read(ours, 1000).endswith(b"\r\x1b[K")
