"""Proposals: the thesis's argumentation schemes for plans (Section 3.4) and actions (3.2).

A proposal is all that its proposer makes public. Critics work from it alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pdgp.critique.appraisal import Appraisal, Appraiser, effects_of
from pdgp.planning.pddl.actions import Action, Moment, NumericEffect
from pdgp.planning.pddl.formulas import Formula, Value, is_total
from pdgp.planning.pddl.plans import Plan, Step
from pdgp.planning.pddl.tasks import Task, show_value
from pdgp.planning.validation.runs import Run
from pdgp.scenario.beliefs import ACTION_PARTS, Topic
from pdgp.scenario.evidence import View
from pdgp.scenario.model import Agent, Candidate, Effects, Scenario
from pdgp.support.atoms import Atom
from pdgp.support.numbers import show
from pdgp.support.wording import Lines, listed

_ALL = 10**9


@dataclass(frozen=True)
class ActionProposal:
    """One step, with the conditions and effects that its proposer gives it."""

    performer: str | None
    step: Step
    action: Action
    goal: Formula
    promotes: tuple[str, ...]
    demotes: tuple[str, ...]

    def __str__(self) -> str:
        conditions, effects = self.action.conditions, self.action.effects
        who, step = self.performer or "everyone", self.step
        duration = "" if step.duration is None else f" with duration {show(step.duration)}"
        return _clauses(
            ("Given the current circumstances", ""),
            ("where these preconditions hold:", conditions[Moment.START]),
            (f"{who} should perform {step.text}{duration} at time {show(step.start)}", ""),
            ("with the start effects", effects[Moment.START]),
            ("with the invariants", conditions[Moment.OVER_ALL]),
            ("with the termination conditions", conditions[Moment.END]),
            ("with the end effects", effects[Moment.END]),
            ("which will help to realise the goal", self.goal.conjuncts()),
            ("and promote", self.promotes),
            ("and demote", self.demotes),
        )


@dataclass(frozen=True, eq=False)
class Proposal:
    """A plan and the case for it. Without PDDL it has only a name, a proposer and values."""

    name: str
    by: str
    """Empty for a scenario's plan that names no proposer."""
    promotes: tuple[str, ...] = ()
    demotes: tuple[str, ...] = ()
    label: str = ""
    context: tuple[str, ...] = ()
    """The norms that the proposer answers to."""
    plan: Plan | None = None
    """With the times that its proposer expects."""
    published: Task | None = None
    """The goal, with only the actions, objects and initial facts that the plan relies on."""
    circumstances: Mapping[Atom, Value] = field(default_factory=dict)
    """Those facts, including the ones relied on to be false."""
    outcome: Mapping[Atom, Value] = field(default_factory=dict)
    """The new circumstances: what differs once the plan is done."""
    performers: Sequence[str | None] = ()
    step_promotes: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """For each value, the steps that promote it by themselves; `step_demotes` likewise."""
    step_demotes: Mapping[str, Sequence[int]] = field(default_factory=dict)
    written: Plan | None = None
    """With only the times that were stated. Each critic fills in the rest."""
    declared: Effects = field(default_factory=Effects)
    expected: Effects = field(default_factory=Effects)
    """What its author takes as declared."""
    origin: str = ""
    revised: bool = False
    """`origin` and `revised` mean what they do in a `Candidate`."""

    @property
    def effects_topic(self) -> Topic:
        """The topic of the plan's declared effects, under the name that the scenario lists."""
        return Topic("plan", (self.origin or self.name,))

    def expected_by(self, agent: Agent) -> Effects:
        """The effects that an agent takes as declared."""
        effects = agent.expects.get(self.origin or self.name, self.declared)
        return effects.revised() if self.revised else effects

    @property
    def premises(self) -> list[Topic]:
        """Every topic on which the proposal takes a view."""
        topics = [Topic("fact", atom) for atom in self.circumstances]
        if self.plan:
            actions = dict.fromkeys(step.call[0] for step in self.plan.steps)
            things = dict.fromkeys(thing for step in self.plan.steps for thing in step.call[1:])
            topics += [Topic(part, (name,)) for name in actions for part in ACTION_PARTS]
            topics += [Topic("object", (thing,)) for thing in things]
        return topics if self.revised else [*topics, self.effects_topic]

    def view_on(self, topic: Topic) -> View | None:
        """The proposal's view on a topic, if it takes one."""
        if topic.kind == "plan":
            is_its_own = topic == self.effects_topic and not self.revised
            return View.of(self.expected, topic) if is_its_own else None
        if (task := self.published) is None:
            return None
        if topic.kind == "fact":
            return View.of(task, topic) if topic.subject in self.circumstances else None
        known = task.objects if topic.kind == "object" else task.domain.actions
        return View.of(task, topic) if topic.subject[0] in known else None

    def as_candidate(self) -> Candidate:
        """The plan, for another agent to work out on its own beliefs."""
        promotes, demotes, amounts = self.declared
        candidate = Candidate(self.name, "", self.written, promotes, demotes, self.label, amounts)
        return replace(candidate, origin=self.origin, revised=self.revised)

    @property
    def title(self) -> str:
        # A title begins lines, so one such as `Recommended: P` must not pass for a heading.
        name = f'"{self.name}"' if ":" in self.name else self.name
        return f"{name} ({self.label})" if self.label else name

    def actions(self) -> Iterator[ActionProposal]:
        """The proposal of each step that the proposer can define."""
        if not (self.plan and self.published):
            return
        promoting = {value: set(steps) for value, steps in self.step_promotes.items()}
        demoting = {value: set(steps) for value, steps in self.step_demotes.items()}
        goal = self.published.goal
        for index, step in enumerate(self.plan.steps):
            if isinstance(action := self.published.instance(step), Action):
                promotes = tuple(value for value, steps in promoting.items() if index in steps)
                demotes = tuple(value for value, steps in demoting.items() if index in steps)
                yield ActionProposal(self.performers[index], step, action, goal, promotes, demotes)

    def __str__(self) -> str:
        def facts(state: Mapping[Atom, Value]) -> list[str]:
            task = self.published
            return [show_value(a, v, task.domain) for a, v in state.items()] if task else []

        steps = zip(self.plan.steps if self.plan else (), self.performers, strict=True)
        schedule = (f"  {step}{f' by {who}' if who else ''}" for step, who in steps)
        timed = self.published.timed if self.published else ()
        opening = f"{self.by} proposes {self.title}" if self.by else f"The plan is {self.title}"
        return _clauses(
            (opening, ""),
            ("in a social context with the norms", self.context),
            ("in the circumstances", [*facts(self.circumstances), *timed]),
            (
                Lines.of(["the agents should carry out the plan", *schedule]),
                "" if self.plan else (),
            ),
            ("which brings the new circumstances", facts(self.outcome)),
            ("and realises the goal", self.published.goal.conjuncts() if self.published else ()),
            ("and promotes" if self.plan else "which promotes", self.promotes),
            ("and demotes" if self.plan or self.promotes else "which demotes", self.demotes),
        )


def _clauses(*clauses: tuple[str, Iterable[object]]) -> str:
    """A sentence with one clause a line. Each clause is an opening and the items that it lists.

    A clause with no items is dropped, unless it has `""` in their place.
    """
    lines = []
    for opening, items in clauses:
        if items == "":
            lines.append(opening)
        elif rest := listed(map(str, items), most=_ALL):
            lines.append(f"{opening} {rest}")
    return Lines(f"{Lines.of(lines)}.")


def propose(candidate: Candidate, appraise: Appraiser, author: Agent | None = None) -> Proposal:
    """What is published for a plan, on its author's beliefs: by default its proposer's own."""
    scenario = appraise.scenario
    author = author or scenario.agents[candidate.by or next(iter(scenario.agents))]
    bare = Proposal(
        candidate.name,
        candidate.by,
        label=candidate.label,
        context=tuple(name for name in scenario.norms if name in author.norms),
        declared=candidate.effects,
        origin=candidate.origin,
        revised=candidate.revised,
    )
    bare = replace(bare, expected=(expected := bare.expected_by(author)))
    if author.beliefs is None or candidate.plan is None:
        return replace(bare, promotes=expected.promotes, demotes=expected.demotes)
    own = appraise(author.beliefs, candidate.plan)
    effects, history = effects_of(scenario, expected, own), own.run.history
    atoms = (*_relied_on(own.run), *sorted(_evaluated_atoms(scenario, own)))
    circumstances = {atom: history.initial.get(atom) for atom in atoms}
    changed = (atom for atom in history.writes if history.now(atom) != history.initial.get(atom))
    return replace(
        bare,
        promotes=tuple(v for v in scenario.values if v in (*expected.promotes, *effects.promotes)),
        demotes=effects.demotes,
        plan=own.run.plan,
        written=candidate.plan,
        published=_published(own.run, circumstances),
        circumstances=circumstances,
        outcome={atom: history.now(atom) for atom in changed},
        performers=[scenario.performer(step) for step in candidate.plan.steps],
        step_promotes=_steps_that(own, scenario.values, "promoted"),
        step_demotes=_steps_that(own, scenario.values, "demoted"),
    )


def _evaluated_atoms(scenario: Scenario, own: Appraisal) -> set[Atom]:
    """The atoms that value rules, norms, constraints, measures and the metric read."""
    atoms = own.inputs([*own.value_results(), *own.norms.values()])
    atoms.update(atom for rule in own.run.task.hard_constraints for atom in rule.atoms())
    measures = [scale.measure for scale in scenario.scales.values() if scale.measure]
    if metric := own.run.task.metric:
        measures.append(metric.expression)
    atoms |= own.run.inputs(atom for measure in measures for atom in measure.atoms())
    return {atom for atom in atoms if not is_total(atom)}


def _steps_that(own: Appraisal, values: Iterable[str], side: str) -> dict[str, list[int]]:
    steps = {v: [hit.step for hit in own.hits(v, side) if hit.step is not None] for v in values}
    return {value: found for value, found in steps.items() if found}


def _relied_on(run: Run) -> dict[Atom, None]:
    """The atoms whose initial or timed values matter to some step or to the goal."""
    functions = run.task.domain.functions
    atoms = {
        support.atom: None
        for support in run.supports()
        if support.source is None or support.source.step is None or support.atom[0] in functions
    }
    # A condition that fails has no support, yet the plan depends on it all the same.
    atoms.update(dict.fromkeys(atom for fault in run.root_faults for atom in fault.atoms))
    for action in {id(action): action for action in run.actions if action}.values():
        for moment in Moment:
            changes = [effect.change for effect in action.effects[moment]]
            updated = [
                c.atom for c in changes if isinstance(c, NumericEffect) and c.word != "assign"
            ]
            atoms.update(dict.fromkeys([*action.other_inputs(moment), *updated]))
    return atoms


def _published(run: Run, circumstances: Mapping[Atom, Value]) -> Task:
    """The part of the proposer's task that a proposal makes public."""
    task, calls = run.task, {step.call for step in run.plan.steps}
    used = {call[0] for call in calls}
    named = {thing for atom in (*calls, *circumstances, *task.goal.atoms()) for thing in atom[1:]}
    actions = {name: action for name, action in task.domain.actions.items() if name in used}
    return Task(
        replace(task.domain, actions=actions),
        {name: types for name, types in task.objects.items() if name in named},
        {atom: value for atom, value in circumstances.items() if value is not None},
        tuple(change for change in task.timed if change.literal.atom in circumstances),
        task.goal,
    )


def dropped_benefits(
    scenario: Scenario, proposals: Iterable[Proposal]
) -> dict[str, tuple[str, ...]]:
    """For each revision: the benefits declared of the listed plan that it no longer claims."""
    found = {}
    for each in proposals:
        if each.revised and (origin := scenario.plans.get(each.origin or each.name)):
            found[each.name] = tuple(v for v in origin.promotes if v not in each.promotes)
    return {plan: values for plan, values in found.items() if values}
