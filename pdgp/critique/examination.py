"""One critic's look at one proposal: all that a question's test may consult."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from pdgp.critique.appraisal import Alternative, Appraisal, Appraiser, effects_of
from pdgp.critique.findings import Finding, Force, Question
from pdgp.critique.proposals import Proposal
from pdgp.planning.pddl.actions import Action, Moment, NumericEffect
from pdgp.planning.pddl.formulas import DURATION, TOTAL_TIME
from pdgp.planning.pddl.tasks import Task, Undefined
from pdgp.planning.validation.faults import Fault, FaultKind
from pdgp.planning.validation.runs import Run
from pdgp.scenario.beliefs import Topic, adopted_axioms, fact_topics
from pdgp.scenario.definitions import (
    comparable,
    differing_parts,
    extra_conditions,
    extra_effects,
    subjects,
)
from pdgp.scenario.model import Agent, Effects, Scenario
from pdgp.support.atoms import Atom


class Examination:
    """One critic's examination of a proposal, which every critical question's test is given.

    The plan is judged on the beliefs that `critic` comes with: its own, or its settled ones.
    """

    def __init__(self, proposal: Proposal, critic: Agent, appraise: Appraiser) -> None:
        self.proposal = proposal
        self.critic = critic
        self.scenario: Scenario = appraise.scenario
        self.appraise = appraise

    def ask(self, questions: Iterable[Question]) -> list[Finding]:
        """The findings from putting these questions. A minor point becomes only a suggestion."""
        return [
            Finding(
                self.proposal.name,
                self.critic.name,
                replace(question, force=Force.SUGGESTION) if point.minor else question,
                point,
            )
            for question in questions
            if self.proposal.plan or not question.needs_steps
            for point in question.test(self)
        ]

    @property
    def beliefs(self) -> Task:
        assert self.critic.beliefs
        return self.critic.beliefs

    @property
    def published(self) -> Task:
        assert self.proposal.published
        return self.proposal.published

    @cached_property
    def appraisal(self) -> Appraisal:
        """The plan in the critic's beliefs, taking on trust the actions that it lacks."""
        assert self.proposal.written
        task, domain = self.beliefs, self.beliefs.domain
        lacking = {
            name: action
            for name, action in self.published.domain.actions.items()
            if name not in domain.actions
            or len(domain.actions[name].parameters) != len(action.parameters)
        }
        if lacking:
            actions, axioms = (
                {**domain.actions, **lacking},
                adopted_axioms(domain, self.published.domain),
            )
            task = replace(task, domain=replace(domain, actions=actions, axioms=axioms))
        return self.appraise(task, self.proposal.written)

    @cached_property
    def expected(self) -> Effects:
        """What the critic takes as declared of the plan."""
        return self.proposal.expected_by(self.critic)

    @cached_property
    def effects(self) -> Effects:
        """What the plan promotes and demotes as the critic sees it, declared or by rule."""
        appraisal = self.appraisal if self.proposal.plan else None
        return effects_of(self.scenario, self.expected, appraisal)

    @property
    def run(self) -> Run:
        return self.appraisal.run

    @cached_property
    def shared_actions(self) -> dict[str, tuple[Action, Action]]:
        """The proposer's and the critic's definitions of each action that both can define."""
        own = self.beliefs.domain.actions
        pairs = {n: (a, own[n]) for n, a in self.published.domain.actions.items() if n in own}
        return {name: pair for name, pair in pairs.items() if comparable(*pair)}

    @cached_property
    def differing(self) -> dict[str, list[str]]:
        """The parts that differ, for each shared action that has any."""
        parts = {name: differing_parts(*pair) for name, pair in self.shared_actions.items()}
        return {name: found for name, found in parts.items() if found}

    @cached_property
    def steps_of(self) -> dict[str, tuple[int, ...]]:
        """The steps that use each action."""
        steps: dict[str, list[int]] = {}
        for index, step in enumerate(self.run.plan.steps):
            steps.setdefault(step.call[0], []).append(index)
        return {name: tuple(indexes) for name, indexes in steps.items()}

    @cached_property
    def undefined(self) -> dict[int, Undefined]:
        """The steps that the critic cannot take as instances of its own actions."""
        actions = enumerate(map(self.beliefs.instance, self.run.plan.steps))
        return {index: action for index, action in actions if isinstance(action, Undefined)}

    @property
    def sound(self) -> bool:
        """Whether the plan passes the critic's plan check."""
        return self.run.valid and not self.undefined

    @cached_property
    def faults(self) -> list[tuple[Fault, tuple[int, ...]]]:
        """The root faults at steps that the critic can define, with all steps that share each."""
        groups: dict[int, list[Fault]] = {}
        for index, fault in enumerate(self.run.faults):
            if (fault.follows is None or fault.repeats) and fault.step not in self.undefined:
                root = index if fault.follows is None else fault.follows
                groups.setdefault(root, []).append(fault)
        return [
            (group[0], tuple(dict.fromkeys(f.step for f in group if f.step is not None)))
            for group in groups.values()
        ]

    def fault_topics(self, fault: Fault) -> frozenset[Topic]:
        """The beliefs that could account for a fault."""
        clash = fault.question in (FaultKind.CONDITION_CLASH, FaultKind.EFFECT_CLASH)
        involved = (fault.step, fault.culprit.step if fault.culprit and clash else None)
        names = {self.run.plan.steps[step].call[0] for step in involved if step is not None}
        if fault.question is FaultKind.DURATION:
            return self.topics(fault.atoms).union(Topic("duration", (name,)) for name in names)
        about = {atom[0] for atom in fault.atoms}
        parts = {
            Topic("conditions", (own.name,))
            for own, other in self._rival_definitions
            if own.name in names
            for moment in Moment
            for extra, _ in extra_conditions(own, other, moment)
            if subjects(extra) & about or not about
        }
        # Steps that follow one another stay in order whatever they take.
        timed = self.appraisal.written.timed or self.beliefs.timed
        return self.topics([*fault.atoms, TOTAL_TIME] if timed else fault.atoms).union(parts)

    @cached_property
    def faulty_topics(self) -> frozenset[Topic]:
        """The beliefs that could account for any of the faults."""
        return frozenset().union(*(self.fault_topics(fault) for fault, _ in self.faults))

    def topics(self, atoms: Iterable[Atom]) -> frozenset[Topic]:
        """The beliefs that bear on the values that these atoms take during the run."""
        queue = list(dict.fromkeys(atoms))
        seen = set(queue)
        # The queue grows as it is read, so this follows dependencies to any depth.
        for atom in queue:
            fresh = self._inputs.get(atom, set()) - seen
            seen.update(fresh)
            queue += fresh
        seen |= self._hidden_disputes
        changed = {atom[0] for atom in seen}
        effects = (Topic("effects", (n,)) for n, about in self._disputed_effects if about & changed)
        timed_by = self._unstated.values() if TOTAL_TIME in seen else ()
        durations = (Topic("duration", (action.name,)) for action in timed_by)
        facts = fact_topics(seen - {TOTAL_TIME})
        return frozenset(facts.union(effects, durations, self._unknown_objects))

    @cached_property
    def _hidden_disputes(self) -> set[Atom]:
        """Facts on which agents differ, and on which the run may rest without naming them."""
        own = self.run.task
        others = (agent.beliefs for agent in self.scenario.agents.values() if agent.beliefs)
        differing = (atom for task in others for atom in own.initial.keys() ^ task.initial.keys())
        return {atom for atom in differing if atom[0] in own.indirect} if own.indirect else set()

    @cached_property
    def _unstated(self) -> dict[int, Action]:
        """The actions of steps with no stated duration, which the critic's beliefs then supply."""
        steps = zip(self.appraisal.written.steps, self.run.actions, strict=True)
        return {id(a): a for step, a in steps if a and a.durative and step.duration is None}

    @cached_property
    def _inputs(self) -> dict[Atom, set[Atom]]:
        """For each atom, those on which a change to it depends."""
        inputs: dict[Atom, set[Atom]] = {}
        for action in {id(action): action for action in self.run.actions if action}.values():
            for effect in (effect for part in action.effects for effect in part):
                for atom in effect.inputs():
                    inputs.setdefault(effect.change.atom, set()).add(atom)
        for action in self._unstated.values():
            bounds = (atom for _, bound in action.duration for atom in bound.atoms())
            inputs.setdefault(TOTAL_TIME, set()).update(bounds)
            if action.name in self._duration_dependent:
                for effect in (effect for part in action.effects for effect in part):
                    if isinstance(effect.change, NumericEffect):
                        inputs.setdefault(effect.change.atom, set()).add(TOTAL_TIME)
        return inputs

    @cached_property
    def _duration_dependent(self) -> set[str]:
        """The actions with an effect that uses `?duration`, which binding has since replaced."""
        used = (self.run.task.domain.actions.get(name) for name in self.steps_of)
        return {
            action.name
            for action in used
            if action and any(DURATION in str(each) for part in action.effects for each in part)
        }

    @cached_property
    def _rival_definitions(self) -> list[tuple[Action, Action]]:
        """Each action used, as the critic defines it and as anyone else is known to."""
        others = (self.published, *(agent.beliefs for agent in self.scenario.agents.values()))
        own = self.beliefs.domain.actions
        pairs = {
            id(other): (own[name], other)
            for task in others
            for name in self.steps_of.keys() & own
            if task and (other := task.domain.actions.get(name, own[name])) is not own[name]
        }
        return [pair for pair in pairs.values() if comparable(*pair)]

    @cached_property
    def _disputed_effects(self) -> list[tuple[str, frozenset[str]]]:
        """Each effect that agents define differently: its action, and what it changes or reads."""
        return [
            (own.name, subjects(mismatch.element).union(a[0] for a in mismatch.element.inputs()))
            for own, other in self._rival_definitions
            for pair in ((own, other), (other, own))
            for moment in Moment
            for mismatch in extra_effects(*pair, moment)
        ]

    @cached_property
    def _unknown_objects(self) -> list[Topic]:
        known = self.beliefs.objects
        return [Topic("object", (name,)) for name in self.published.objects if name not in known]

    def alternatives(self, *, ranked: bool = True) -> Iterator[Alternative]:
        """The critic's other plans that work on its own beliefs, by default the best first."""
        own = self.appraise.alternatives(self.critic, ranked=ranked)
        return (each for each in own if each.candidate.name != self.proposal.name)
