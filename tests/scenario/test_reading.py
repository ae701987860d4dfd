"""Reading scenarios from files and from a program's data, and refusing bad ones."""

from pathlib import Path

import pytest
import tenders
from tenders import SPEED, WORLD, hiring

import pdgp

SCENARIO = (
    'domain = "d.pddl"\nproblem = "p.pddl"\n[values]\nspeed = '
    '{}\n[agents.ann]\n%s\n[plans.P]\nby = "ann"\nfile = "good.plan"\n'
)


@pytest.mark.parametrize(
    ("text", "where", "words"),
    [
        (SCENARIO % 'prefer = "speed"', "s.toml:6", "did you mean 'prefers'?"),
        (SCENARIO % 'prefers = "sped > goal"', "s.toml:6", "did you mean 'speed'?"),
        (SCENARIO % "prefers = 3", "s.toml:6", "text in quotes"),
        (SCENARIO % "prefers = speed", "s.toml:6", "not valid TOML"),
        (SCENARIO % 'evidence = [\n"(power)",\n"(raw arm)"]', "s.toml:8:7", "unknown object 'arm'"),
        (SCENARIO % 'evidence = ["(lit)"]', "s.toml:6", "does not believe it"),
        (SCENARIO % 'problem = "none.pddl"', "s.toml:6", "none.pddl: cannot read the file"),
        (SCENARIO % 'problem = "d.pddl"', "d.pddl:2", "'problem'"),
        (SCENARIO % 'planner = "touch pwned"', "s.toml:6", "unknown key"),
        ((SCENARIO % "").replace('by = "ann"', 'by = "Ann"'), "s.toml:8", "did you mean 'ann'?"),
        (
            (SCENARIO % "").replace('file = "good.plan"', 'steps = """\n0: (light)\n1 (light)"""'),
            "s.toml:11",
            "cannot read a step",
        ),
        (
            (SCENARIO % "").replace("{}", '{ promoted = "(< (total-tme) 3)" }'),
            "s.toml:4",
            "unknown function",
        ),
        ("format = 2\n" + SCENARIO % "", "s.toml:1", "reads format 1"),
        ("", "s.toml", "no agents"),
    ],
)
def test_bad_scenarios_are_refused_at_their_line(cli, files, text, where, words):
    Path("s.toml").write_text(text)
    status, out, err = cli("pdgp evaluate s.toml")
    assert (status, out) == (2, "")
    assert err.startswith(where + ":"), err
    assert words in err


def test_files_as_people_save_them(cli, files):
    Path("s.toml").write_text((SCENARIO % "").replace("ann", "Zoë"), encoding="utf-8")
    clean = cli("pdgp evaluate s.toml --json").json
    for path in Path().iterdir():
        text = path.read_text(encoding="utf-8").replace("ë", "e\u0308")
        text = text if path.suffix == ".toml" else text.upper().replace(" ", " \t")
        path.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n\r\n").encode())
    assert cli("pdgp evaluate s.toml --json").json == clean
    Path("s.toml").write_bytes("\n[agents.Zoë]".encode("latin-1"))
    assert cli("pdgp evaluate s.toml").err.startswith("s.toml:2:11: error: this is not UTF-8")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('[values]\nv = { better = "lower" }\n[plans.P]', 4, "P has no amount for v"),
        ("[values]\nv = {}\n[plans.P]\namounts = { v = 1 }", 5, "v has no amounts"),
        ("[values]\nv = { round_to = 5 }", 3, "has no better"),
        ('[values]\nv = { better = "lower", round_to = 0 }', 3, "round_to cannot be 0"),
        ('[values]\nv = { better = "lower", measure = "(cost)" }', 3, "measure needs PDDL"),
        ('evidence = ["effects of Q"]\n[plans.P]', 2, "unknown plan 'Q'"),
        ("expects.Q = {}\n[plans.P]", 2, "unknown plan 'Q'"),
    ],
)
def test_mistakes_in_amounts_and_expectations_are_located(text, line, cause):
    with pytest.raises(pdgp.InputError, match=cause) as raised:
        pdgp.parse_scenario(f"[agents.a]\n{text}")
    assert raised.value.place.line == line


def test_a_program_may_give_objects_and_its_mistakes_name_their_key():
    task = pdgp.parse_problem(tenders.problem(WORLD), pdgp.parse_domain(tenders.DOMAIN))
    data = {
        "problem": task,
        "values": {"jobs": {"better": "higher"}, **SPEED},
        "agents": {"a": {"prefers": pdgp.Audience.ranking(["jobs", "speed"])}},
        "plans": {
            f: {"steps": pdgp.parse_plan(hiring(f)["steps"]), "amounts": {"jobs": 0.1}}
            for f in "xz"
        },
    }
    case = pdgp.make_scenario(data)
    assert pdgp.evaluate(case).recommended == "z"
    changed = pdgp.change_scenario(case, {"plans": {"x": {"amounts": {"jobs": 0.2}}}})
    assert (pdgp.evaluate(changed).recommended, pdgp.evaluate(case).recommended) == ("x", "z")
    with pytest.raises(pdgp.InputError, match=r"agents\.a\.prefers: error: unknown value 'job'"):
        pdgp.change_scenario(case, {"agents": {"a": {"prefers": "job"}}})
