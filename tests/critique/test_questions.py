"""Each critical question where it fires, and in a near miss where it does not."""

import pytest
import workshop
from workshop import PLAN

import pdgp
from pdgp.critique.questions import catalogue

TIGHT = "0: (saw ann leg) [2]\n2: (spray ann leg) [2]"
SAFETY = 'safety = { promoted = "(not (toxic leg))", demoted = "(toxic leg)" }'
BY_STEP = 'safety.steps."(spray ?w ?p)" = { promoted = "(not (toxic ?p))", demoted = "(toxic ?p)" }'
THRIFT = 'thrift = { demoted = "(< (paint) 3)" }'
RENAMED = {
    "?w": "?who",
    "?p": "?w",
    "(at start (free ?who)) (at start (raw ?w))": "(at start (raw ?w)) (at start (free ?who))",
    "(>= (paint) 1)": "(<= 1 (paint))",
}
SEAT = "\n0: (saw bob seat) [2]"


def believing(fact):
    return {"problem": {"(power)": f"(power) {fact}"}}


def bobs_plan(steps, more=""):
    return f'[plans.Q]\nby = "bob"\nsteps = """{steps}"""\n{more}'


CASES = {
    # id: (where it fires, the near miss), each as arguments to workshop.scenario
    "CQA-01": (
        {"domain": {"action spray": "action brush"}},
        {"domain": {"action sweep": "action mop"}},
    ),
    "CQA-02": ({"domain": {"(at start (raw ?p)) ": ""}}, {"domain": RENAMED}),
    "CQA-03": ({"problem": {"(raw leg)": ""}}, {"problem": {"(raw seat)": ""}}),
    "CQA-04": (
        {"domain": {"(at start (noisy))": ""}},
        {"domain": {"(at start (noisy))": "(at start (noisy)) (at start (lit))"}},
    ),
    "CQA-05": (
        {"domain": {"(decrease (paint) 1)": "(decrease (paint) 2)"}},
        {"domain": {"(at start (noisy))": ""}},
    ),
    "CQA-06": ({"domain": {"(over all (power))": ""}}, {"domain": {"(at end (open))": ""}}),
    "CQA-07": ({"domain": {"(at end (open))": ""}}, {"domain": {"(over all (power))": ""}}),
    "CQA-08": ({"domain": {"(at end (dusty))": ""}}, {"domain": {"(at end (swept))": ""}}),
    "CQA-09": (
        {"domain": {"(at end (dusty))": "(at end (not (dusty)))"}},
        {"domain": {"(at end (dusty))": ""}},
    ),
    "CQA-10": (
        {"plan": PLAN + "\n1: (light)", **believing("(lit)")},
        {"plan": PLAN + "\n1: (light)"},
    ),
    "CQA-11": (
        {"values": BY_STEP, **believing("(toxic leg)")},
        {"values": BY_STEP, **believing("(toxic seat)")},
    ),
    "CQAT-01": (
        {"domain": {"(<= ?duration 4)": "(<= ?duration 2.9)"}},
        {"domain": {"(<= ?duration 4)": "(<= ?duration 2.9995)"}},
    ),
    "CQAT-02": ({}, {"plan": TIGHT}),
    "CQAT-03": ({}, {"plan": "0: (saw ann leg) [4]\n4: (spray ann leg) [2]"}),
    "CQAT-04": (
        {"plan": "0: (saw ann leg) [3]\n2: (spray bob leg) [2]"},
        {"plan": "0: (saw ann leg) [3]\n3: (spray bob leg) [2]"},
    ),
    "CQAT-05": ({"plan": "0: (saw ann leg) [3]\n5: (spray ann leg) [2]"}, {}),
    "CQAT-06": ({"plan": PLAN + "\n0: (light)"}, {}),
    "CQAC-01": (
        {"plan": PLAN + "\n5: (sweep bob) [3]"},
        {"plan": "0: (saw ann leg) [3]\n3: (spray bob leg) [2]"},
    ),
    "CQAC-02": (
        {"plan": PLAN + "\n5: (sweep bob) [3]"},
        {"plan": "0: (saw ann leg) [3]\n3: (spray bob leg) [2]"},
    ),
    "CQAC-03": ({"plan": PLAN + "\n2: (unplug)"}, {"plan": PLAN + "\n3: (unplug)"}),
    "CQAC-04": ({"plan": PLAN + "\n0: (sweep bob) [3]"}, {"plan": PLAN + "\n1: (sweep bob) [3]"}),
    "CQPP-01": (
        {"problem": {"(power)": ""}},
        {"problem": {"(:goal (painted leg))": "(:goal (painted seat))"}},
    ),
    "CQPP-02": (
        {"problem": {"(paint) 5": "(paint) 0"}},
        {"problem": {"(paint) 5": "(paint) 4", "(raw seat)": ""}},
    ),
    "CQPP-03": (
        {"plan": "0: (light)", "shared": {"(painted leg)": "(lit)"}, **believing("(lit)")},
        {
            "plan": "0: (light)\n1: (unplug)",
            "shared": {"(painted leg)": "(lit)"},
            **believing("(lit)"),
        },
    ),
    "CQPP-04": ({"plan": "0: (saw ann leg) [3]"}, {"problem": {"(power)": ""}}),
    "CQPP-05": (
        {"values": "a = {}\nb = {}", "bob": 'recognises = ["b"]', "offer": 'promotes = ["a"]'},
        {"values": "a = {}\nb = {}", "bob": 'recognises = ["a"]', "offer": 'promotes = ["a"]'},
    ),
    "CQPP-06": (
        {"values": SAFETY, **believing("(toxic leg)")},
        {"values": SAFETY, **believing("(toxic seat)")},
    ),
    "CQPP-07": (believing("(painted leg)"), believing("(painted leg) (at 1 (not (painted leg)))")),
    "CQSC-01": (
        {"top": 'norms.quiet = "(always (not (noisy)))"'},
        {"top": 'norms.quiet = "(always (not (noisy)))"', "bob": "norms = []"},
    ),
    "CQPPT-01": ({}, {"top": "deadline = 5"}),
    "CQPPT-02": ({"bob": "deadline = 4.5"}, {"bob": "deadline = 5"}),
    "CQSE-01": (
        {"values": SAFETY, **believing("(toxic leg)")},
        {"values": THRIFT, "problem": {"(paint) 5": "(paint) 3"}},
    ),
    "CQSE-02": (
        {"values": THRIFT, "problem": {"(paint) 5": "(paint) 3"}},
        {"values": THRIFT, "problem": {"(paint) 5": "(paint) 4"}},
    ),
    "CQSE-03": (
        {"values": 'skill.steps."(saw bob leg)".promoted = "(and)"'},
        {"values": 'skill.steps."(saw bob seat)".promoted = "(and)"'},
    ),
    "CQAO-01": (
        {
            "values": "a = {}\nb = {}",
            "offer": 'promotes = ["a"]\n' + bobs_plan(TIGHT, 'promotes = ["a"]'),
        },
        {
            "values": "a = {}\nb = {}",
            "offer": 'promotes = ["a"]\n' + bobs_plan(TIGHT, 'promotes = ["b"]'),
        },
    ),
    "CQAO-02": ({"offer": bobs_plan(TIGHT)}, {"plan": PLAN + SEAT, "offer": bobs_plan(TIGHT)}),
    "CQAO-03": ({"offer": bobs_plan(TIGHT)}, {"offer": bobs_plan("0: (spray bob leg) [2]")}),
}


def bobs_findings(folder, **changes):
    debate = pdgp.critique_scenario(workshop.scenario(folder, **changes))
    return [finding for finding in debate.findings if (finding.by, finding.plan) == ("bob", "P")]


def asked(folder, **changes):
    return {finding.question.id for finding in bobs_findings(folder, **changes)}


def test_the_catalogue_has_the_thesis_36_and_one_extension():
    questions = pdgp.questions()
    assert [question.id for question in questions] == list(CASES)
    original = [question for question in questions if not question.extension]
    assert [sum(q.layer == layer for q in original) for layer in range(1, 8)] == [
        11,
        6,
        4,
        7,
        2,
        3,
        3,
    ]
    assert sum(question.defeats for question in original) == 24


def ids(**numbers):
    return {f"CQ{group}-{n:02}" for group, its in numbers.items() for n in its}


def test_layers_types_and_effects():
    """The questions and their layers are those of Medellin-Gasque's thesis, Chapter 3."""
    layers = {"CQA": 1, "CQAT": 2, "CQAC": 3, "CQPP": 4, "CQPPT": 5, "CQSE": 6, "CQAO": 7}
    types = {
        "validity": ids(A=[1, 2, 4, 6, 7, 8], PP=[5]),
        "possibility": ids(A=[3, 5, 9], AC=[1, 2, 3, 4], PP=[1, 2]),
        "possibility in time": ids(AT=[1, 2, 3, 4, 5, 6], PPT=[1, 2]),
        "suitability": ids(A=[10, 11], PP=[3, 4, 6, 7], SE=[1, 2, 3]),
        "alternative": ids(AO=[1, 2, 3]),
    }
    suggesting = ids(A=[10], AT=[2, 3, 5, 6], AC=[1, 2], PPT=[1], SE=[3], AO=[1, 2, 3])
    assert {q.id: (q.layer, q.type, q.defeats) for q in pdgp.questions() if not q.extension} == {
        name: (layers[name.partition("-")[0]], kind, name not in suggesting)
        for kind, names in types.items()
        for name in names
    }


@pytest.mark.parametrize("question", CASES)
def test_fires(question, tmp_path):
    assert question in asked(tmp_path, **CASES[question][0])


@pytest.mark.parametrize("question", CASES)
def test_near_miss(question, tmp_path):
    assert question not in asked(tmp_path, **CASES[question][1])


def test_names_and_order_do_not_make_definitions_differ(tmp_path):
    assert not [f for f in bobs_findings(tmp_path, domain=RENAMED) if f.question.defeats]


def test_an_undefined_action_is_not_questioned_further_until_that_is_answered(tmp_path):
    changes = {"domain": {"action saw": "action hack"}, "problem": {"(raw leg)": ""}}
    assert asked(tmp_path, **changes) == {"CQA-01", "CQPP-01"}
    assert "CQA-03" in asked(tmp_path, **changes, ann='evidence = ["action saw"]')


def test_a_closing_window_makes_the_plan_too_long(tmp_path):
    assert {"CQAT-04", "CQPPT-02"} <= asked(tmp_path, **believing("(at 2 (not (open)))"))


def test_one_fault_on_many_steps_is_one_finding(tmp_path):
    plan = PLAN + "".join(f"\n{10 + 3 * n}: (sweep ann) [3]" for n in range(200))
    findings = bobs_findings(tmp_path, plan=plan, domain={"(= ?duration 3)": "(= ?duration 5)"})
    assert [f.point.count for f in findings if f.question.id == "CQAT-01"] == [200]


def test_a_clash_reports_allens_relation(tmp_path):
    findings = bobs_findings(tmp_path, plan=PLAN + "\n0: (sweep bob) [3]\n1: (unplug)")
    relations = {f.question.id: f.point.relation for f in findings if f.question.layer == 3}
    assert relations == {"CQAC-03": "contains", "CQAC-04": "equals"}


def test_a_suggestion_never_costs_a_value(tmp_path):
    assert not {"CQAT-03", "CQPPT-01"} & asked(
        tmp_path, values='speed.promoted = "(<= (total-time) 5)"'
    )


def test_an_agent_without_authority_is_challenged(tmp_path):
    assert "CQSC-01" in asked(tmp_path, ann="may_propose = false")


def test_a_registered_question_is_asked_and_can_defeat(tmp_path, monkeypatch):
    def sprays(look):
        return [pdgp.Point("spray", "it sprays")] if "spray" in look.steps_of else []

    monkeypatch.setattr(catalogue, "CATALOGUE", dict(catalogue.CATALOGUE))
    pdgp.register_question(
        pdgp.Question("cqx1", 4, "suitability", "Any spraying?", pdgp.Force.OBJECTION, sprays)
    )
    assert pdgp.evaluate(workshop.scenario(tmp_path)).audiences["ann"].plans["P"].reasons == (
        "it sprays",
    )
    with pytest.raises(pdgp.InputError, match="taken"):
        pdgp.register_question(pdgp.question("CQX01"))


def test_proposals_print_the_whole_scheme(tmp_path):
    proposal = pdgp.proposals(
        workshop.scenario(tmp_path, values=BY_STEP, top='norms.tidy = "(open)"')
    )["P"]
    for part in (
        "norms tidy",
        "circumstances (free ann), (raw leg)",
        "3: (spray ann leg) [2] by ann",
        "(= (paint) 4)",
        "goal (painted leg)",
        "promotes safety",
    ):
        assert part in str(proposal)
    assert "(raw seat)" not in str(proposal)
    saw, spray = map(str, proposal.actions())
    assert "ann should perform (saw ann leg) with duration 3 at time 0" in saw
    assert "invariants (power)" in saw
    assert "promote safety" in spray
