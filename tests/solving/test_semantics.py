"""Every task under every semantics, against brute force, a peer, and published answers."""

import csv
import json
import random
from itertools import compress
from math import inf

import pytest
import samples
from brute_force import Definitions, ExtendedDefinitions, defeats_for, for_order, orders, subsets
from effort import scaled

import pdgp
from pdgp.solving.asp import program
from pdgp.solving.budget import Budget
from pdgp.solving.dung import components, witnesses
from pdgp.solving.semantics import Query

BATCHES = range(scaled(20, 1))


def as_sets(extensions):
    listed = [frozenset(extension) for extension in extensions]
    assert len(listed) == len(set(listed))
    return set(listed)


def check_all_tasks(framework, expected, seed, **options):
    rng, everyone = random.Random(seed), frozenset(framework.arguments)
    for semantics, wanted in expected.items():
        assert as_sets(pdgp.extensions(framework, semantics, **options)) == wanted, (
            seed,
            semantics,
        )
    semantics = rng.choice(sorted(expected))
    wanted, context = expected[semantics], (seed, semantics)
    one = pdgp.extension(framework, semantics, **options)
    assert (frozenset(one) in wanted) if wanted else one is None, context
    assert pdgp.count_extensions(framework, semantics, **options) == len(wanted), context
    some, every = frozenset().union(*wanted), everyone.intersection(*wanted)
    assert set(pdgp.credulously_accepted(framework, semantics, **options)) == some, context
    assert set(pdgp.sceptically_accepted(framework, semantics, **options)) == every, context
    for argument in framework.arguments:
        yes = pdgp.credulous(framework, argument, semantics, **options)
        assert yes.accepted == (argument in some), context
        assert not yes or (argument in yes.witness and frozenset(yes.witness) in wanted), context
        no = pdgp.sceptical(framework, argument, semantics, **options)
        assert no.accepted == (argument in every), context
        assert no or (argument not in no.witness and frozenset(no.witness) in wanted), context
    for pool in (subsets(framework.arguments), expected["conflict-free"], expected["complete"]):
        members = rng.choice(sorted(pool, key=sorted))
        assert pdgp.is_extension(framework, members, semantics, **options) == (members in wanted), (
            context
        )


@pytest.mark.parametrize("batch", BATCHES)
def test_dung_frameworks_match_the_definitions(batch):
    for seed in range(100 * batch, 100 * batch + 100):
        framework = samples.dung(seed)
        check_all_tasks(
            framework, Definitions(framework.arguments, framework.attacks).extensions(), seed
        )


@pytest.mark.parametrize("batch", BATCHES)
def test_extended_frameworks_match_modgil(batch):
    for seed in range(100 * batch, 100 * batch + 100):
        framework = samples.extended(seed)
        expected = ExtendedDefinitions(
            framework.arguments, framework.attacks, framework.meta_attacks
        ).extensions()
        del expected["ideal"]
        check_all_tasks(framework, expected, seed)


def test_collective_frameworks_match_the_definitions():
    for seed in range(scaled(200)):
        framework = samples.collective(seed)
        definitions = Definitions(framework.arguments, framework.attacks, framework.joint_attacks)
        check_all_tasks(framework, definitions.extensions(), seed)


@pytest.mark.parametrize("batch", BATCHES)
def test_value_based_frameworks_match_the_definitions(batch):
    for seed in range(100 * batch, 100 * batch + 100):
        framework = samples.value_based(seed)
        arguments, attacks, values, facts = (
            framework.arguments,
            framework.attacks,
            framework.values,
            framework.facts,
        )
        defeats = defeats_for(attacks, values, facts, set(framework.audience.pairs))
        check_all_tasks(framework, Definitions(arguments, defeats).extensions(), seed)

        fitting = orders(framework.value_names, framework.audience.pairs)
        by_order = {order: for_order(arguments, attacks, values, facts, order) for order in fitting}
        for semantics in ("preferred", "grounded"):
            for name, standing in pdgp.survey(framework, semantics=semantics).items():
                accepting = {o for o in fitting if any(name in e for e in by_order[o][semantics])}
                rejecting = {
                    o for o in fitting if any(name not in e for e in by_order[o][semantics])
                }
                status = (
                    "objective" if not rejecting else "subjective" if accepting else "indefensible"
                )
                assert standing.status == status, (seed, semantics, name)
                assert standing.witness in (accepting or {None}), (seed, name)
                assert standing.counterexample in (rejecting or {None}), (seed, name)


def test_labellings_split_the_arguments_by_defeat():
    for seed in range(scaled(100, 30)):
        framework = samples.extended(seed) if seed % 2 else samples.dung(seed)
        definitions = ExtendedDefinitions(
            framework.arguments, framework.attacks, getattr(framework, "meta_attacks", ())
        )
        found = list(pdgp.labellings(framework))
        assert as_sets(each.accepted for each in found) == definitions.extensions()["complete"]
        for accepted, rejected, undecided in found:
            assert set(rejected) == definitions.defeated(frozenset(accepted))
            assert sorted(accepted + rejected + undecided) == sorted(framework.arguments)


@pytest.mark.parametrize(
    "family", ["erdos-renyi", "watts-strogatz", "scc-chain", "communities", "grid"]
)
def test_shortcuts_for_large_graphs_agree_with_plain_enumeration(family, monkeypatch):
    """The thresholds are lowered, so that small graphs take the paths meant for large ones."""
    monkeypatch.setattr(witnesses, "BATCH", 5)
    monkeypatch.setattr(components, "BATCH", 5)
    monkeypatch.setattr(witnesses, "_NEIGHBOURHOODS", (2, 3))
    monkeypatch.setattr(program, "_SOLO_CONFLICTS", 1)
    for seed in range(scaled(6, 2)):
        framework = pdgp.generate(family, 64, seed=seed, degree=2 + seed % 2, mutual=0.2)
        for semantics in ("preferred", "stable", "semi-stable"):
            wanted = as_sets(pdgp.extensions(framework, semantics, threads=1))
            for argument in framework.arguments[::5]:
                yes = pdgp.credulous(framework, argument, semantics, threads=2)
                no = pdgp.sceptical(framework, argument, semantics, threads=2)
                assert yes.accepted == any(argument in each for each in wanted)
                assert no.accepted == all(argument in each for each in wanted)
                assert {frozenset(w) for w in (yes.witness, no.witness) if w is not None} <= wanted


@pytest.mark.parametrize(
    ("semantics", "search"),
    [
        ("stable", components.stable_in_batches),
        (
            "stable",
            lambda g, b, q, e: components.backtrack_over_batches(g, b, pdgp.Semantics.STABLE, q, e),
        ),
        (
            "preferred",
            lambda g, b, q, e: components.backtrack_over_batches(
                g, b, pdgp.Semantics.PREFERRED, q, e
            ),
        ),
    ],
)
def test_extensions_found_component_by_component(semantics, search):
    for seed in range(scaled(70, 15)):
        framework = pdgp.generate("scc-chain", 18, seed=seed, degree=1.5, groups=6, mutual=0.5)
        graph, names = framework.graph, framework.arguments
        wanted = as_sets(pdgp.extensions(framework, semantics))
        queries = [Query(n, inside) for n in range(seed % 5, 18, 5) for inside in (True, False)]
        for query in (None, *queries):
            fitting = {e for e in wanted if not query or (names[query[0]] in e) == query.inside}
            found = search(graph, graph.components(), query, Budget())
            assert (found is None) == (not fitting)
            assert found is None or frozenset(compress(names, found)) in fitting


def test_dung_frameworks_match_pyarg():
    pytest.importorskip("py_arg")
    from py_arg.algorithms.semantics import (
        get_complete_extensions,
        get_grounded_extension,
        get_preferred_extensions,
        get_semistable_extensions,
        get_stable_extensions,
    )

    peers = {
        "complete": get_complete_extensions.get_complete_extensions,
        "grounded": lambda peer: [get_grounded_extension.get_grounded_extension(peer)],
        "preferred": get_preferred_extensions.get_preferred_extensions,
        "stable": get_stable_extensions.get_stable_extensions,
        "semi-stable": get_semistable_extensions.get_semistable_extensions,
    }
    for seed in range(scaled(300)):
        framework = samples.dung(seed)
        for semantics, solve in peers.items():
            theirs = {frozenset(a.name for a in each) for each in solve(pdgp.to_pyarg(framework))}
            assert as_sets(pdgp.extensions(framework, semantics)) == theirs, (seed, semantics)


def test_published_examples(reference):
    examples = json.loads((reference / "data/examples.json").read_text())["examples"]
    assert len(examples) == 26
    for example in examples:
        parts = {
            key: example[key]
            for key in ("arguments", "attacks", "values", "meta")
            if key in example
        }
        framework = pdgp.parse_framework(json.dumps(parts))
        for case in example.get("audiences", [example]):
            audience = pdgp.Audience(case["prefers"]) if "prefers" in case else None
            for semantics, wanted in case.get("extensions", {}).items():
                found = pdgp.extensions(framework, semantics, audience=audience)
                assert as_sets(found) == as_sets(wanted), (example["id"], semantics)
        for members in example.get("admissible_includes", ()):
            assert pdgp.is_extension(framework, members, "admissible")
        if "status" in example:
            found = pdgp.survey(framework, pdgp.Audience(example.get("status_prefers", ())))
            assert {name: each.status for name, each in found.items()} == example["status"]


def test_iccma_2019_reference_extensions(reference):
    answers = sorted((reference / "data/iccma-2019-answers").glob("*.txt"))
    assert len(answers) == 30
    for path in answers:
        name, semantics, _ = path.name.split(".")
        text = "\n".join(line for line in path.read_text().split("\n") if not line.startswith("#"))
        wanted = [] if "NO" in text.split() else [block.split() for block in text.split("---")]
        found = pdgp.extensions(pdgp.read_framework(path.with_name(f"{name}.apx")), semantics)
        assert as_sets(found) == as_sets(wanted), path.name


def test_competition_answers_and_witnesses(reference):
    folder, frameworks = reference / "data/iccma", {}
    with (folder / "answers.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert len(rows) == 325
    for row in rows:
        if (folder / row["file"]).stat().st_size > scaled(inf, 12_000):
            continue
        if row["file"] not in frameworks:
            frameworks = {row["file"]: pdgp.read_framework(folder / row["file"])}
        framework, (task, semantics) = frameworks[row["file"]], row["task"].split("-")
        if task == "SE":
            witness = pdgp.extension(framework, semantics)
            answer = witness is not None
        else:
            ask = pdgp.credulous if task == "DC" else pdgp.sceptical
            answer, witness = ask(framework, row["argument"], semantics)
            assert witness is None or (row["argument"] in witness) == (task == "DC"), row
        assert answer == (row["answer"] == "YES"), row
        assert witness is None or pdgp.is_extension(framework, witness, semantics), row


def test_a_long_chain_needs_no_recursion():
    size = 50_001
    chain = pdgp.parse_framework(
        f"p af {size}\n" + "".join(f"{n} {n + 1}\n" for n in range(1, size))
    )
    assert pdgp.extension(chain, "grounded") == tuple(map(str, range(1, size + 1, 2)))


def test_counting_multiplies_independent_parts():
    pairs = [(f"a{n}", f"b{n}") for n in range(200)]
    framework = pdgp.Framework(
        [name for pair in pairs for name in pair], pairs + [p[::-1] for p in pairs]
    )
    assert pdgp.count_extensions(framework, "complete") == 3**200
    assert len(list(pdgp.extensions(framework, "preferred", limit=5))) == 5


def test_a_time_limit_is_an_error_not_an_answer():
    hard = pdgp.generate("erdos-renyi", 1500, degree=40, mutual=0)
    with pytest.raises(pdgp.TimeLimitError):
        pdgp.extension(hard, "stable", timeout=0.2)


def test_ill_formed_extended_frameworks_are_refused():
    with pytest.raises(pdgp.InputError, match="opposite attacks"):
        pdgp.ExtendedFramework("abc", [("a", "b"), ("b", "a")], [("c", "a", "b"), ("c", "b", "a")])
