"""Derived predicates, constraints and preferences in verdicts, dialogues and plan management."""

import pytest

import pdgp

DOMAIN = """(define (domain valley)
  (:requirements :adl :derived-predicates :constraints :preferences)
  (:types place river)
  (:predicates (at ?p - place) (road ?a ?b - place) (fords ?a ?b - place ?r - river)
               (flooded ?r - river) (passable ?a ?b - place))
  (:derived (passable ?a ?b - place)
    (and (road ?a ?b) (not (exists (?r - river) (and (fords ?a ?b ?r) (flooded ?r))))))
  (:action drive :parameters (?a ?b - place)
    :precondition (and (at ?a) (passable ?a ?b)) :effect (and (not (at ?a)) (at ?b))))"""
PROBLEM = """(define (problem milk) (:domain valley)
  (:objects farm village ridge quarry dairy - place wye {rivers} - river)
  (:init (at farm) (road farm village) (road village dairy) (road farm ridge) (road ridge quarry)
         (road quarry dairy) (fords village dairy wye))
  (:goal (and {goal})) (:constraints (and {constraints})))"""
PLANS = {
    "low": {"by": "Ann", "steps": "(drive farm village)\n(drive village dairy)"},
    "high": {
        "by": "Bob",
        "steps": "(drive farm ridge)\n(drive ridge quarry)\n(drive quarry dairy)",
    },
}
QUIET = "(always (not (at village)))"


def valley(constraints="", goal="(at dairy)", rivers=0, ann={}, bob={}, **more):
    names = " ".join(f"r{n}" for n in range(rivers))
    problem = PROBLEM.format(constraints=constraints, goal=goal, rivers=names)
    agents = {"Ann": ann, "Bob": bob}
    made = pdgp.make_scenario(
        {"domain": DOMAIN, "problem": problem, "agents": agents, "plans": PLANS} | more
    )
    return pdgp.parse_scenario(pdgp.format_scenario(made))


def decided(scenario):
    """Every way to a decision must reach the same one."""
    played = pdgp.simulate(scenario)
    assert pdgp.check_transcript(played.transcript, scenario).legal
    (plan,) = {pdgp.evaluate(scenario).recommended, played.agreed, pdgp.deliberate(scenario).agreed}
    return plan


def test_a_constraint_is_a_norm():
    assert decided(valley()) == "low"
    scenario = valley(QUIET)
    assert decided(scenario) == "high"
    (found,) = {
        (f.question.id, f.point.message)
        for f in pdgp.critique_scenario(scenario, suggestions=False).findings
    }
    assert found == (
        "CQSC-01",
        f"it breaks the constraint {QUIET}: "
        "(at village) was made true by step 1, (drive farm village)",
    )


@pytest.mark.parametrize(
    ("rule", "why"),
    [
        ("(sometime-before (at dairy) (at ridge))", "and (at ridge) has not held before"),
        ("(within 1 (at ridge))", "(at ridge) never holds"),
        ("(always-within 1 (at village) (at quarry))", "does not follow within 1"),
        ("(hold-during 1 2 (not (at village)))", "(at village) was made true"),
    ],
)
def test_norms_and_value_rules_take_every_operator(rule, why):
    assert decided(scenario := valley(norms={"way": rule})) == "high"
    assert why in str(pdgp.evaluate(scenario))
    assert decided(valley(values={"safety": {"demoted": f"(not {rule})"}})) == "high"


def test_a_value_can_be_tied_to_a_preference():
    scenario = valley(f"(preference hush {QUIET})", values={"quiet": {"preference": "HUSH"}})
    assert decided(scenario) == "high"
    findings = pdgp.critique_scenario(scenario).findings
    assert any("it violates the preference hush" in each.point.message for each in findings)
    with pytest.raises(pdgp.InputError, match="did you mean 'hush'"):
        valley(f"(preference hush {QUIET})", values={"quiet": {"preference": "hash"}})


def test_a_plan_is_not_needless_just_because_every_goal_is_soft():
    values = {"view": {"preference": "top"}}
    assert (
        decided(valley("(preference top (sometime (at ridge)))", goal="", values=values)) == "high"
    )


@pytest.mark.parametrize("rivers", [0, 40])
@pytest.mark.parametrize("doubt", ["(flooded wye)", "(fords village dairy wye)"])
def test_evidence_on_a_basic_fact_settles_a_derived_one(rivers, doubt):
    ann = {"believes": ["(flooded wye)", f"(not {doubt})"], "evidence": [f"(not {doubt})"]}
    bob = {"believes": ["(flooded wye)"], "evidence": [doubt]}
    for trust, verdict in (("Ann > Bob", "accepted"), ("Bob > Ann", "rejected"), ("", "disputed")):
        scenario = valley(rivers=rivers, ann=ann, bob=bob, trust=trust)
        assert {r["verdict"] for r in pdgp.evaluate(scenario).records() if r["plan"] == "low"} == {
            verdict
        }
        assert decided(scenario) == ("low" if verdict == "accepted" else "high")


@pytest.mark.parametrize("rivers", [0, 40])
def test_a_new_fact_undermines_a_plan_by_inference(rivers):
    pytest.importorskip("kairos")
    managed = pdgp.manage(valley(rivers=rivers), "low")
    assert managed.holds_after("(fords farm ridge wye)") and not managed.holds_after(
        "(flooded wye)"
    )
    change = pdgp.update(managed, "(flooded wye)")
    # With many rivers, only the cases that a fact bears out are on record beforehand.
    lost = "(passable village dairy)" if rivers else "(not (flooded wye))"
    assert change.affected[0][:3] == (2, (lost,), True)
    assert ("drive", "ridge", "quarry") in [step.call for step in change.repair.plan.steps]


def test_a_repair_keeps_to_the_constraints():
    pytest.importorskip("kairos")
    roads = {"believes": ["(road ridge village)", "(road ridge dairy)"]}
    managed = pdgp.manage(valley(f"{QUIET} (sometime (at ridge))", ann=roads, bob=roads), "high")
    repair = pdgp.update(managed, "(not (road quarry dairy))").repair
    assert [step.call[2] for step in repair.plan.steps] == ["ridge", "dairy"]
