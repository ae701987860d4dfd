"""The critical questions: the 36 of the thesis's Section 3.5, and any that are added."""

from __future__ import annotations

import re
from dataclasses import replace

from pdgp.critique.findings import Force, Question
from pdgp.critique.questions import actions, options, plans, timing
from pdgp.support.errors import InputError, unknown

LAYERS = {
    1: "an action and its elements",
    2: "the timing of an action",
    3: "how actions combine",
    4: "the proposal as a whole",
    5: "the timing of the plan",
    6: "side effects",
    7: "alternatives",
}
OBJECTION, DENIAL, HARM, DISSENT, SUGGESTION = Force
VALIDITY, POSSIBILITY, IN_TIME = "validity", "possibility", "possibility in time"
SUITABILITY, ALTERNATIVE = "suitability", "alternative"

_ID = re.compile(r"([A-Za-z]+)[-_]?0*([0-9]{1,4})")

# fmt: off
_BUILT_IN = (
    Question("CQA-01", 1, VALIDITY, "Is the action defined?",
             OBJECTION, actions.action_undefined),
    Question("CQA-02", 1, VALIDITY, "Are its preconditions defined?",
             OBJECTION, actions.precondition_undefined),
    Question("CQA-03", 1, POSSIBILITY, "Are its preconditions possible?",
             OBJECTION, actions.precondition_false),
    Question("CQA-04", 1, VALIDITY, "Are its start effects defined?",
             OBJECTION, actions.start_effect_undefined),
    Question("CQA-05", 1, POSSIBILITY, "Are its start effects possible?",
             OBJECTION, actions.start_effect_differs),
    Question("CQA-06", 1, VALIDITY, "Are its invariants defined?",
             OBJECTION, actions.invariant_undefined),
    Question("CQA-07", 1, VALIDITY, "Are its termination conditions defined?",
             OBJECTION, actions.termination_undefined),
    Question("CQA-08", 1, VALIDITY, "Are its end effects defined?",
             OBJECTION, actions.end_effect_undefined),
    Question("CQA-09", 1, POSSIBILITY, "Are its end effects possible?",
             OBJECTION, actions.end_effect_differs),
    Question("CQA-10", 1, SUITABILITY, "Does its result already hold?",
             SUGGESTION, actions.result_already_holds),
    Question("CQA-11", 1, SUITABILITY, "Does the action promote the value claimed for it?",
             DENIAL, actions.step_does_not_promote),
    Question("CQAT-01", 2, IN_TIME, "Can the action have that duration?",
             OBJECTION, timing.duration_impossible),
    Question("CQAT-02", 2, IN_TIME, "Could it be shorter?",
             SUGGESTION, timing.could_be_shorter),
    Question("CQAT-03", 2, IN_TIME, "Could it be longer?",
             SUGGESTION, timing.could_be_longer),
    Question("CQAT-04", 2, IN_TIME, "Is it possible at its start time?",
             OBJECTION, timing.impossible_at_its_time),
    Question("CQAT-05", 2, IN_TIME, "Could it start earlier?",
             SUGGESTION, timing.could_start_earlier),
    Question("CQAT-06", 2, IN_TIME, "Could it start later?",
             SUGGESTION, timing.could_start_later),
    Question("CQAC-01", 3, POSSIBILITY, "Could two sequential actions overlap?",
             SUGGESTION, timing.could_overlap),
    Question("CQAC-02", 3, POSSIBILITY, "Could two sequential actions change places?",
             SUGGESTION, timing.could_swap),
    Question("CQAC-03", 3, POSSIBILITY, "Does an action upset a condition of a concurrent one?",
             OBJECTION, timing.conditions_clash),
    Question("CQAC-04", 3, POSSIBILITY, "Do the effects of concurrent actions clash?",
             OBJECTION, timing.effects_clash),
    Question("CQPP-01", 4, POSSIBILITY, "Can the plan be carried out?",
             OBJECTION, plans.plan_impossible),
    Question("CQPP-02", 4, POSSIBILITY, "Is the initial state as the plan needs it?",
             OBJECTION, plans.initial_state_differs),
    Question("CQPP-03", 4, SUITABILITY, "Do the new circumstances already hold?",
             OBJECTION, plans.outcome_already_holds),
    Question("CQPP-04", 4, SUITABILITY, "Does the plan reach the goal?",
             OBJECTION, plans.goal_not_reached),
    Question("CQPP-05", 4, VALIDITY, "Are the values claimed legitimate?",
             DISSENT, plans.value_not_recognised, needs_steps=False),
    Question("CQPP-06", 4, SUITABILITY, "Does the plan promote the value claimed?",
             DENIAL, plans.value_not_promoted, needs_steps=False),
    Question("CQPP-07", 4, SUITABILITY, "Does the goal already hold?",
             OBJECTION, plans.goal_already_holds),
    Question("CQSC-01", 4, VALIDITY, "Does the social context allow the proposal?",
             OBJECTION, plans.norm_broken, extension=True, needs_steps=False),
    Question("CQPPT-01", 5, IN_TIME, "Could the plan start at another time?",
             SUGGESTION, timing.plan_could_move),
    Question("CQPPT-02", 5, IN_TIME, "Can the plan take as long as it does?",
             OBJECTION, timing.plan_duration_impossible),
    Question("CQSE-01", 6, SUITABILITY, "Does a side effect demote a value that the plan claims?",
             HARM, options.demotes_own_value, needs_steps=False),
    Question("CQSE-02", 6, SUITABILITY, "Does a side effect demote another value?",
             HARM, options.demotes_other_value, needs_steps=False),
    Question("CQSE-03", 6, SUITABILITY, "Does the plan rule out a valued action?",
             SUGGESTION, options.precludes_valued_action),
    Question("CQAO-01", 7, ALTERNATIVE, "Does another plan promote the same values?",
             SUGGESTION, options.other_plan_same_values, needs_steps=False),
    Question("CQAO-02", 7, ALTERNATIVE, "Does another plan bring the same new circumstances?",
             SUGGESTION, options.other_plan_same_outcome),
    Question("CQAO-03", 7, ALTERNATIVE, "Does another plan reach the same goal?",
             SUGGESTION, options.other_plan_same_goal, needs_steps=False),
)
# fmt: on
CATALOGUE = {question.id: question for question in _BUILT_IN}


def questions() -> list[Question]:
    """Every question, layer by layer."""
    return sorted(CATALOGUE.values(), key=lambda question: question.layer)


def defeating_questions() -> list[Question]:
    return [question for question in questions() if question.defeats]


def standard_id(written: str) -> str:
    """A question's id as the catalogue spells it.

    >>> standard_id("cqa3"), standard_id("CQA03")
    ('CQA-03', 'CQA-03')
    """
    found = _ID.fullmatch(written)
    return f"{found[1].upper()}-{int(found[2]):02}" if found else written


def is_question(standard: str) -> bool:
    return standard in CATALOGUE


def question(written: str) -> Question:
    """The question with this id, in any spelling."""
    if (found := CATALOGUE.get(standard_id(written))) is None:
        raise unknown("question", written, CATALOGUE)
    return found


def register_question(new: Question) -> None:
    """Add a question of your own. Every later critique and evaluation asks it."""
    if not _ID.fullmatch(new.id) or standard_id(new.id) in CATALOGUE:
        hint = "use a new one, such as CQX-01"
        raise InputError(f"the id {new.id!r} is malformed or taken", hint)
    if new.layer not in LAYERS:
        raise InputError(f"there is no layer {new.layer}", "give a layer from 1 to 7")
    CATALOGUE[standard_id(new.id)] = replace(new, id=standard_id(new.id), extension=True)
