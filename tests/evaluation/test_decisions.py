"""The group's decision on scenarios with PDDL, doubts, evidence and trust, against brute force."""

import random
from itertools import permutations

from effort import scaled
from hypothesis import example, given, settings, strategies as st
from tenders import VALUES, Tender

import pdgp

SEEDS = st.integers(0, 10**6)


def verdicts(evaluation):
    opinions = evaluation.audiences.items()
    return {(n, p): each.verdict for n, its in opinions for p, each in its.plans.items()}


def unanimous(evaluation):
    agents = len(evaluation.debate.scenario.agents)
    return {each.plan for each in evaluation.ranking if len(each.accepted_by) == agents}


def leaders(evaluation):
    first = evaluation.recommended or (evaluation.compromise and evaluation.compromise.plan)
    return [first, *evaluation.tied] if first else []


@settings(max_examples=scaled(150))
@given(SEEDS)
def test_verdicts_amounts_and_the_recommendation_are_as_defined(seed):
    tender = Tender(seed)
    evaluation = pdgp.evaluate(pdgp.make_scenario(tender.data()))
    for row in evaluation.records():
        name, plan = row["audience"], row["plan"]
        signs, amounts = tender.signs(plan), tender.outcome(plan, name)[2]
        assert (row["verdict"] == "accepted") == tender.accepts(name, plan)
        passing = {tender.passes(signs, order) for order in tender.orders(name)}
        assert (row["verdict"] == "depends") == (tender.sound(plan) and len(passing) == 2)
        if not any(len(tender.best_views(topic)) > 1 for topic in tender.settled(name)):
            assert row["verdict"] != "disputed"
        assert {value: row[f"amount_{value}"] for value in amounts} == amounts
        rivals = (other for other in tender.plans if tender.accepts(name, other))
        beaten = any(tender.prefers(name, other, plan) for other in rivals)
        assert row["chosen"] == (tender.accepts(name, plan) and not beaten)
        assert (row["verdict"], row["status"]) != ("accepted", "indefensible")
        assert row["status"] != "objective" or row["verdict"] == "accepted"
    assert (leaders(evaluation) if evaluation.recommended else []) == tender.leaders()
    assert evaluation.why and str(evaluation)
    plans, votes = tender.unanimous(), tender.votes()
    for plan in plans:
        assert all(tender.outcome(plan, name)[0] for name in tender.names)
        if all(2 * votes[plan, other] > len(tender.names) for other in plans if other != plan):
            assert evaluation.recommended == plan


@settings(max_examples=scaled(100))
@given(SEEDS)
def test_the_compromise_is_the_nearest_plan_and_its_concessions_are_enough(seed):
    tender = Tender(seed)
    scenario = pdgp.make_scenario(tender.data())
    evaluation = pdgp.evaluate(scenario)
    sound, compromise = [p for p in tender.plans if tender.sound(p)], evaluation.compromise
    if tender.unanimous() or compromise is None:
        assert compromise is None and (tender.unanimous() or not sound)
        return

    def distance(plan):
        dissenters = [name for name in tender.names if not tender.accepts(name, plan)]
        return len(dissenters), sum(tender.swaps(name, plan) for name in dissenters)

    if sound:
        assert distance(compromise.plan) == min(map(distance, sound))
    changes, trust = {}, tender.trust
    for each in compromise.concessions:
        evidence = pdgp.scenario_data(scenario)["agents"][each.agent].get("evidence", [])
        changes[each.agent] = {"evidence": evidence + [new.statement for new in each.evidence]}
        if each.order:
            changes[each.agent] |= {"prefers": each.order, "recognises": VALUES}
    if not evaluation.ranking[0].settlement.distance.outranked:
        changed = pdgp.change_scenario(scenario, {"agents": changes, "trust": pdgp.Audience(trust)})
        assert compromise.plan in unanimous(pdgp.evaluate(changed))


@settings(max_examples=scaled(60))
@given(SEEDS)
def test_proposers_and_the_order_of_listing_change_nothing_but_a_stated_tie(seed):
    data, rng = Tender(seed).data(), random.Random(seed)
    before = pdgp.evaluate(pdgp.make_scenario(data))
    for plan in data["plans"].values():
        plan["by"] = rng.choice([*data["agents"], None])
    for key in ("agents", "plans"):
        data[key] = dict(rng.sample(list(data[key].items()), len(data[key])))
    after = pdgp.evaluate(pdgp.make_scenario(data))
    assert verdicts(after) == verdicts(before)
    assert (after.status, after.conditions) == (before.status, before.conditions)
    assert set(leaders(after)) == set(leaders(before))
    assert leaders(after) == [plan for plan in data["plans"] if plan in leaders(before)]


@settings(max_examples=scaled(40))
@given(SEEDS)
def test_the_three_frameworks_agree_with_the_verdicts(seed):
    tender = Tender(seed)
    scenario = pdgp.make_scenario(tender.data())
    order = " > ".join(random.Random(seed).choice(list(permutations([*VALUES, "goal"]))))
    evaluation = pdgp.evaluate(scenario, [order])
    for plan in scenario.plans:
        compiled, argument = evaluation.compiled.only(plan), f"plan({plan})"
        for kind in ("dung", "vaf", "eaf"):
            framework = compiled.framework(kind, order)
            held = pdgp.sceptical(framework, argument), pdgp.credulous(framework, argument)
            expected = "accepted" if held[0] else "disputed" if held[1] else "rejected"
            assert evaluation.audiences[order].plans[plan].verdict == expected
        if not evaluation.ranks_goal(plan):
            surveyed = pdgp.survey(compiled.value_based(), arguments=[argument])[argument]
            assert evaluation.status[plan].status == surveyed.status


@settings(max_examples=scaled(100))
@given(SEEDS, st.sampled_from(["informed", "informed", "s1", "random"]), st.integers(0, 2))
@example(1075, "random", 1)  # A benefit that was denied stays so once the critic has accepted.
def test_dialogues_and_their_transcripts_reach_the_same_decision(seed, strategy, starter):
    tender = Tender(seed)
    scenario, expected = pdgp.make_scenario(tender.data()), [*tender.leaders(), None][0]
    played = pdgp.simulate(scenario, starter=f"a{starter}", strategy=strategy)
    accepted = {each.plan for each in played.proposals if each.outcome == "accepted"}
    assert accepted & scenario.plans.keys() == set(tender.unanimous())
    assert played.agreed == expected or (expected is None and played.agreed not in scenario.plans)

    transcript = pdgp.parse_transcript(pdgp.format_transcript(played.transcript))
    assert pdgp.check_transcript(transcript, scenario).violations == []
    hearing = pdgp.hear(transcript, scenario)
    assert (hearing.evaluate().recommended, hearing.unsupported()) == (played.agreed, {})
    assert not hearing.fails.keys() & accepted

    for name in accepted - scenario.plans.keys():  # A refinement must stand as a plan of its own.
        refined = played.record.proposals[name]
        steps = {"steps": refined.written, "promotes": []}
        if not refined.origin:  # An agent's own new plan, which declares nothing.
            added = {"plans": {name: steps | {"amounts": {"jobs": 0}}}}
            assert name in unanimous(pdgp.evaluate(pdgp.change_scenario(scenario, added)))
            continue
        wary = {agent: {"expects": {refined.origin: {"promotes": []}}} for agent in scenario.agents}
        changed = pdgp.change_scenario(scenario, {"plans": {refined.origin: steps}, "agents": wary})
        assert refined.origin in unanimous(pdgp.evaluate(changed))

    deliberated = pdgp.deliberate(scenario, starter=f"a{starter}")
    assert deliberated.agreed == expected
    justifiable = {each.plan for each in deliberated.proposals if each.outcome == "accepted"}
    assert justifiable == set(tender.unanimous())
