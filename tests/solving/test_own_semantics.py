"""Encodings that users write or edit mean what they say."""

import csv
import shutil
from itertools import combinations

import clingo
import pytest
import samples

import pdgp
from pdgp.solving.asp import shipped
from pdgp.solving.asp.encodings import Encoding

BASE = '#include "conflict_free.lp".\n'
OWN = {
    # Each with whether it can be stamped.
    "helper": (BASE + "out(A) :- arg(A), not in(A). :- out(A), not defeated(A).", True),
    "helper choice": (
        BASE + "{ spare(A) } :- arg(A). :- in(A), not not spare(A), defended(A).",
        True,
    ),
    "disjunction": ("in(A) ; out(A) :- arg(A). :- in(A), defeated(A).", True),
    "all in": ("in(A) :- arg(A). :- defeated(A), not defended(A).", True),
    "never": (BASE + ":- arg(A).", True),
    "two arguments": (BASE + ":- in(A), in(B), A < B.", False),
    "two attacks": (BASE + ":- in(A), att(A, B), att(B, C), in(C), A != C.", False),
    "no variable": (BASE + "some :- in(A). :- not some.", False),
    "anonymous": (BASE + ":- arg(A), not in(A), defeated(_).", False),
    "bounded choice": ("1 { in(A) : arg(A) } 2. :- in(A), defeated(A).", False),
    "least fixed point": ("in(A) :- defended(A).", False),
    "largest": (BASE + "#maximize { 1, A : in(A) }.", False),
}


def by_clingo(framework, *files):
    """What clingo itself makes of the files, beside the definitions of defeat and defence."""
    control = clingo.Control(["0", "--opt-mode=optN", "--warn=none"])
    for name in ("dung", *files):
        control.load(
            str(shipped.encoding_path(f"solving/{name}") if isinstance(name, str) else name)
        )
    number = framework.position
    control.add("".join(f"arg({number(a)})." for a in framework.arguments))
    control.add("".join(f"att({number(a)},{number(b)})." for a, b in framework.attacks))
    control.ground()
    with control.solve(yield_=True) as models:
        best = (m.symbols(atoms=True) for m in models if m.optimality_proven or not m.cost)
        members = ((s.arguments[0].number for s in each if s.match("in", 1)) for each in best)
        return {frozenset(framework.arguments[n] for n in each) for each in members}


def found(framework, semantics):
    listed = list(map(frozenset, pdgp.extensions(framework, semantics)))
    assert len(listed) == len(set(listed)) == pdgp.count_extensions(framework, semantics)
    return set(listed)


@pytest.mark.parametrize("name", OWN)
def test_every_task_follows_the_answer_sets(name, tmp_path):
    text, stampable = OWN[name]
    shutil.copy(shipped.encoding_path("solving/conflict_free"), tmp_path)
    (file := tmp_path / "own.lp").write_text(text)
    assert Encoding([file]).is_stampable == stampable
    for seed in range(6):
        framework = pdgp.generate("erdos-renyi", 2 + seed % 4, seed=seed, degree=1)
        wanted, first = by_clingo(framework, file), framework.arguments[0]
        assert found(framework, file) == wanted
        assert set(pdgp.credulously_accepted(framework, file)) == set().union(*wanted)
        assert bool(pdgp.sceptical(framework, first, file)) == all(first in e for e in wanted)
        for pair in combinations(framework.arguments, 2):
            assert pdgp.is_extension(framework, pair, file) == (set(pair) in wanted)


@pytest.mark.parametrize("sample", [samples.dung, samples.extended, samples.collective])
@pytest.mark.parametrize("seed", range(5))
def test_a_copy_of_a_shipped_encoding_is_the_same_semantics(sample, seed):
    framework = sample(seed)
    for name in ("stable", "complete", "preferred"):
        assert found(framework, shipped.encoding_path(f"solving/{name}")) == found(framework, name)


def test_a_heuristic_can_ask_for_the_least(tmp_path):
    text = '#include "complete.lp".\n#heuristic in(A) : arg(A). [1, false]'
    (tmp_path / "least.lp").write_text(text)
    for seed in range(10):
        framework = pdgp.generate("erdos-renyi", 7, seed=seed, degree=1.2, mutual=0.5)
        assert found(framework, tmp_path / "least.lp") == found(framework, "grounded")


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A copy of the shipped encodings, which pdgp takes for its own."""
    shutil.copytree(shipped.shipped("encodings"), tmp_path / "encodings")
    monkeypatch.setattr(shipped, "shipped", lambda folder: tmp_path / folder)
    shipped.is_edited.cache_clear()
    yield tmp_path / "encodings/solving"
    shipped.is_edited.cache_clear()


def test_the_shortcuts_are_on_for_the_shipped_rules_whatever_their_comments(installed):
    with (installed / "stable.lp").open("a") as file:
        file.write("\r\n% A note.\r\n")
    assert {folder: shipped.checksum(folder) for folder in shipped.CHECKSUMS} == shipped.CHECKSUMS


@pytest.mark.parametrize(
    "rule", [":- in(A), in(B), A < B.", "idle(A) :- in(A), not att(A, _). :- idle(A).", ":- in(A)."]
)
def test_an_edit_changes_its_own_semantics_and_no_other(rule, installed):
    frameworks = [
        pdgp.generate("erdos-renyi", 4, seed=n, degree=1.3, mutual=0.5) for n in range(12)
    ]
    before = [[found(f, name) for name in ("stable", "preferred", "ideal")] for f in frameworks]
    with (installed / "stable.lp").open("a") as file:
        file.write(rule)
    shipped.is_edited.cache_clear()
    after = [[found(f, name) for name in ("stable", "preferred", "ideal")] for f in frameworks]
    assert after != before
    for framework, old, new in zip(frameworks, before, after, strict=True):
        assert new == [by_clingo(framework, "stable"), *old[1:]]


def test_an_edit_to_the_orders_is_grounded_whole(installed):
    chain = pdgp.ValueFramework("abc", [("a", "b"), ("b", "c")], {"a": "x", "b": "y", "c": "z"})
    with (installed / "values/orders_acyclic.lp").open("a") as file:
        file.write("out(C) :- att(_, B, _, _), att(B, C, _, _).")
    assert pdgp.survey(chain)["c"].status == "indefensible"


def test_rules_may_name_arguments_and_other_names_stay_text(cli, tmp_path):
    odd = 'x"). in(b'
    pdgp.write_framework(pdgp.Framework(["a", "b", odd], [("a", "b"), ("b", "a")]), "f.json")
    (tmp_path / "own.lp").write_bytes(b'\xef\xbb\xbf#include "stable.lp".\r\n:- in(b).\r\n')
    assert cli("pdgp solve f.json -s own.lp --json").json["extensions"] == [["a", odd]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BASE + "\n:- in(A) in(B).", "own.lp:3: error: syntax error"),
        (BASE + "bad(B) :- in(A).", "own.lp:2: error: unsafe variables"),
        (BASE + ":- in(A), attacks(A, _).", "nothing defines attacks/2"),
        ("{ ext(A) } :- arg(A).", "no rule for in/1"),
        (BASE + "#heuristic in(A) : att(A, _). [1, true]", "own.lp:2: error: cannot tell"),
        ('#include "absent.lp".', "cannot read the file"),
    ],
)
def test_faults_in_an_encoding(text, message, cli, tmp_path):
    (tmp_path / "own.lp").write_text(text)
    status, _, error = cli("pdgp solve example:nixon -s own.lp")
    assert status == 2 and message in error, error


def test_other_kinds_of_framework(tmp_path):
    joint = pdgp.CollectiveFramework("abc", [], [(("a", "b"), "c")])
    assert found(joint, shipped.encoding_path("solving/stable")) == {frozenset("ab")}
    (tmp_path / "own.lp").write_text("{ in(A) } :- arg(A). :- in(A), in(B), att(A, B).")
    with pytest.raises(pdgp.InputError, match="does not read mem/2"):
        pdgp.extension(joint, tmp_path / "own.lp")


def test_bench_takes_an_encoding_as_a_solver_or_as_a_semantics(cli, tmp_path):
    (tmp_path / "suite.toml").write_text('tiny = { family = "grid", size = 9 }')
    (tmp_path / "good.lp").write_text(OWN["helper"][0])
    (tmp_path / "bad.lp").write_text(BASE)
    tasks, solvers = "--task CE-ST --task SE-bad.lp", "--solver good.lp --solver mine=bad.lp"
    cli(f"pdgp bench suite.toml {tasks} {solvers} -o out")
    rows = csv.DictReader((tmp_path / "out/results.csv").read_text().splitlines())
    outcomes = {(row["solver"], row["task"]): row["outcome"] for row in rows}
    assert [key for key, each in outcomes.items() if each != "solved"] == [("mine", "CE-ST")]
    assert len(outcomes) == 6
