"""Checking what moves say against a scenario."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from pdgp.critique.appraisal import Appraiser
from pdgp.critique.proposals import Proposal, propose
from pdgp.critique.questions.catalogue import question
from pdgp.dialogue.terms import Term
from pdgp.planning.pddl.formulas import Literal
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.tasks import Task, Undefined
from pdgp.planning.validation.durations import scheduled
from pdgp.planning.validation.validator import validate_plan
from pdgp.protocols.pdgp.content.pddl_terms import Names
from pdgp.protocols.pdgp.content.views import parts_of
from pdgp.protocols.pdgp.moves import Locution, Move
from pdgp.protocols.pdgp.state import Amendment, Dialogue
from pdgp.scenario.model import Scenario
from pdgp.support.errors import unknown
from pdgp.support.numbers import Time
from pdgp.support.wording import listed

L = Locution
_Fault = tuple[str, str, str]
"""The rule, the message, and what would be accepted."""

_KINDS = {
    "step": "a step of the plan",
    "fact": "a fact",
    "value": "a value",
    "plan": "a plan",
    "norm": "a norm",
    "agent": "an agent",
}
# The kinds of element that a critical question may be about: by its layer, then the exceptions.
_FITS_LAYER = {
    1: "step fact",
    2: "step",
    3: "step fact",
    4: "plan fact",
    5: "plan fact",
    6: "value",
    7: "plan value",
}
_FITS_QUESTION = {
    "CQA-01": "step",
    "CQA-11": "value step",
    "CQAT-04": "step fact",
    "CQPP-01": "plan step",
    "CQPP-05": "value",
    "CQPP-06": "value",
    "CQSC-01": "norm agent plan",
    "CQSE-03": "value plan",
}


class DialoguePlans:
    """The steps behind each plan of a dialogue: the scenario's, its own, or a refinement."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        beliefs = (agent.beliefs for agent in scenario.agents.values() if agent.beliefs)
        self.tasks = list(dict.fromkeys(beliefs))
        self.names = Names(name for task in self.tasks for name in task.objects)
        self.appraise = Appraiser(scenario)
        self._proposals: dict[str, Proposal] = {}

    def listed_proposal(self, name: str) -> Proposal | None:
        """The full proposal for a plan that the scenario lists, or None for any other name."""
        if name in self.scenario.plans and name not in self._proposals:
            self._proposals[name] = propose(self.scenario.plans[name], self.appraise)
        return self._proposals.get(name)

    def beliefs(self, agent: str) -> Task | None:
        return self.scenario.agents[agent].beliefs if agent in self.scenario.agents else None

    def written(self, move: Move) -> Plan | None:
        """The plan that a `propose` move spells out, or else the scenario's of that name."""
        if terms := move.section("plan"):
            return self.names.plan(terms)
        return self.scenario.plans[move.plan].plan if move.plan in self.scenario.plans else None

    def proposed(self, move: Move) -> Plan | None:
        """The plan that a move proposes, with the times that its speaker expects."""
        plan, beliefs = self.written(move), self.beliefs(move.speaker)
        return scheduled(beliefs, plan) if plan and beliefs else plan

    def refined(self, original: Plan, amendments: Iterable[Amendment], name: str) -> Plan:
        """The plan with the amendments' steps in it.

        New steps replace their performer's old ones, from the earliest new start onwards. One with
        no duration takes it from the scenario's plan of this name or from the original, or else has
        the least possible.
        """
        known = self.scenario.plans[name].plan if name in self.scenario.plans else None
        durations = {
            (step.call, step.start): step.duration
            for plan in (original, known)
            if plan
            for step in plan.steps
            if step.duration is not None
        }
        new: list[Step] = []
        cut: dict[str | None, Time] = {}
        in_order = sorted(amendments, key=lambda each: (each.step.start or 0, str(each.step)))
        for amendment in in_order:
            step = self.names.step(amendment.step)
            if step.duration is None:
                step = Step(step.call, step.start, durations.get((step.call, step.start)))
            task = self.beliefs(amendment.by)
            new.append(scheduled(task, Plan((step,))).steps[0] if task else step)
            cut.setdefault(self.scenario.performer(step), step.start)
        kept = [
            s
            for s in original.steps
            if (who := self.scenario.performer(s)) not in cut or s.start < cut[who]
        ]
        return Plan((*kept, *new))


class ContentCheck:
    """Checks the content of each legal move against a scenario."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._plans = DialoguePlans(scenario)
        self.names = self._plans.names
        self._open: dict[str, _OpenPlan] = {}

    def circumstances(self, plan: str) -> list[Literal]:
        """The literals that proposing one of the scenario's plans commits an agent to."""
        proposal = self._plans.listed_proposal(plan)
        facts = proposal.circumstances.items() if proposal else ()
        return [Literal(atom, v is True) for atom, v in facts if v is True or v is None]

    def faults(self, before: Dialogue, move: Move, after: Dialogue) -> Iterator[_Fault]:
        if move.locution in (L.OPEN, L.ENTER) and move.speaker not in self._scenario.agents:
            yield "authority", *self._unknown("agent", move.speaker, self._scenario.agents)
        elif move.locution is L.PROPOSE:
            yield from self._proposal(move)
        elif move.locution is L.PROPOSE_ACTION and move.action:
            yield from self._undefined([self.names.step(move.action)])
            if move.action.start is None:
                yield "content", f"{move.action} has no start time", f"write {move.action} at TIME"
        elif move.locution in (L.QUESTION, L.CHALLENGE) and (element := parts_of(move.element)[0]):
            yield from self._element(before, move, element)
        elif move.locution is L.RESTATE and move.element:
            yield from self._values(claim.arguments[0] for claim in move.element.arguments)
        elif move.evidence and move.evidence.name.lower() in ("promotes", "demotes"):
            yield from self._values(move.evidence.arguments[:1])
        proposal = before.proposal
        if proposal and proposal.adopted and len(after.accepted) > len(before.accepted):
            yield from self._refinement(before, move.plan or proposal.plan)

    @staticmethod
    def _unknown(noun: str, name: str, known: Iterable[str]) -> tuple[str, str]:
        return f"the scenario has no {noun} {name}", unknown(noun, name, known).hint

    def _values(self, terms: Iterable[Term]) -> Iterator[_Fault]:
        for term in terms:
            if term.name not in self._scenario.values:
                yield "content", *self._unknown("value", term.name, self._scenario.values)

    def _proposal(self, move: Move) -> Iterator[_Fault]:
        agent, plan = self._scenario.agents.get(move.speaker), self._plans.proposed(move)
        self._open[move.dialogue] = _OpenPlan(plan)
        if agent and not agent.may_propose:
            yield "authority", f"{move.speaker} has no authority to propose plans", ""
        if not move.content and move.plan not in self._scenario.plans:
            yield "content", *self._unknown("plan", move.plan, self._scenario.plans)
        yield from self._values(claim.arguments[0] for claim in move.section("values"))
        if plan and move.plan not in self._scenario.plans and not move.section("definitions"):
            yield from self._undefined(plan.steps)

    def _undefined(self, steps: Iterable[Step]) -> Iterator[_Fault]:
        for step in steps if self._plans.tasks else ():
            found = [task.instance(step) for task in self._plans.tasks]
            causes = [each.cause for each in found if isinstance(each, Undefined)]
            if len(causes) == len(found):
                yield "content", f"no agent knows the action {step.text}: {causes[0]}", ""

    def _element(self, state: Dialogue, move: Move, element: Term) -> Iterator[_Fault]:
        asked = question(move.question)
        usual = " ".join(_KINDS) if asked.extension else _FITS_LAYER[asked.layer]
        fits = _FITS_QUESTION.get(asked.id, usual).split()
        if not (kinds := self._kinds(state, move, element)) & set(fits):
            expected = f"{asked.id} is about {listed((_KINDS[kind] for kind in fits), 'or')}"
            if kinds:
                message = f"{asked.id} does not fit {element}, which is {_KINDS[min(kinds)]}"
            else:
                message = f"neither {move.plan} nor the scenario has an element {element}"
            yield "content", message, expected

    def _kinds(self, state: Dialogue, move: Move, element: Term) -> set[str]:
        """The kinds of thing that an element could be, as keys of `_KINDS`."""
        scenario, plan = self._scenario, self._open.get(move.dialogue)
        name, atom = "" if element.arguments else element.name, self.names.literal(element).atom
        if atom[0] == "=" and element.arguments:
            atom = self.names.atom(element.arguments[0])
        found = {
            # Where the plan's steps are not known, anything may be one.
            "step": state.amendment(element)
            or not (plan and plan.plan)
            or plan.has(self.names.step(element), element.start is None),
            "fact": name[:1] == "(" or any(_is_atom(task, atom) for task in self._plans.tasks),
            "value": name in scenario.values,
            "plan": name in (move.plan, "plan", "goal")
            or name in scenario.plans
            or name in state.closed,
            "norm": name in scenario.norms,
            "agent": name in scenario.agents,
        }
        return {kind for kind, holds in found.items() if holds}

    def _refinement(self, state: Dialogue, name: str) -> Iterator[_Fault]:
        """Check that a refined plan is valid on the beliefs of at least one of its authors."""
        original, amendments = self._open.get(state.name), list(state.open.adopted.values())
        if not (original and original.plan):
            return
        plan = self._plans.refined(original.plan, amendments, name)
        authors = [*sorted({each.by for each in amendments}), state.open.proponent]
        runs = [validate_plan(task, plan) for task in map(self._plans.beliefs, authors) if task]
        if runs and not any(run.valid for run in runs):
            fault = runs[0].faults[0]
            yield "content", f"the refined plan {name} is not valid: {fault.message}", ""


class _OpenPlan:
    """The plan of an open proposal, indexed to look its steps up."""

    def __init__(self, plan: Plan | None) -> None:
        self.plan = plan

    @cached_property
    def _steps(self) -> set[object]:
        steps = self.plan.steps if self.plan else ()
        return {key for s in steps for key in ((s.call, s.start), s.call, s.call[:1])}

    def has(self, step: Step, at_any_time: bool) -> bool:
        return (step.call if at_any_time else (step.call, step.start)) in self._steps


def _is_atom(task: Task, atom: tuple[str, ...]) -> bool:
    signature = task.domain.predicates.get(atom[0], task.domain.functions.get(atom[0]))
    fits = signature is not None and len(signature) == len(atom) - 1
    return fits and all(name in task.objects for name in atom[1:])
