"""Proposals: the thesis's argumentation schemes for plans (Section 3.4) and actions (3.2).

A proposal is all that its proposer makes public. Critics work from it alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pdgp.critique.appraisal import Appraisal, Appraiser
from pdgp.critique.scenario import Candidate, Scenario
from pdgp.planning.actions import Action, Moment, Update
from pdgp.planning.formulas import Atom, Formula, Value
from pdgp.planning.numbers import show
from pdgp.planning.plans import Plan, Step
from pdgp.planning.runs import Run
from pdgp.planning.tasks import Task, show_value
from pdgp.wording import listed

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
        duration = (
            "" if self.step.duration is None else f" with duration {show(self.step.duration)}"
        )
        who = self.performer or "everyone"
        return _clauses(
            ("Given the current circumstances", ""),
            ("where these preconditions hold:", conditions[Moment.START]),
            (
                f"{who} should perform {self.step.text}{duration} at time {show(self.step.start)}",
                "",
            ),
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
    promotes: tuple[str, ...] = ()
    demotes: tuple[str, ...] = ()
    label: str = ""
    context: tuple[str, ...] = ()
    """The norms that the proposer answers to."""
    plan: Plan | None = None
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

    @property
    def title(self) -> str:
        return f"{self.name} ({self.label})" if self.label else self.name

    def actions(self) -> Iterator[ActionProposal]:
        """The proposal of each step that the proposer can define."""
        if not (self.plan and self.published):
            return
        sides = [
            {v: set(s) for v, s in by.items()} for by in (self.step_promotes, self.step_demotes)
        ]
        for index, step in enumerate(self.plan.steps):
            if isinstance(action := self.published.instance(step), Action):
                good, bad = (
                    tuple(v for v, steps in side.items() if index in steps) for side in sides
                )
                yield ActionProposal(
                    self.performers[index], step, action, self.published.goal, good, bad
                )

    def __str__(self) -> str:
        def facts(state: Mapping[Atom, Value]) -> list[str]:
            return (
                [show_value(a, v, self.published.domain) for a, v in state.items()]
                if self.published
                else []
            )

        steps = zip(self.plan.steps if self.plan else (), self.performers, strict=True)
        schedule = "".join(f"\n  {step}{f' by {who}' if who else ''}" for step, who in steps)
        timed = self.published.timed if self.published else ()
        return _clauses(
            (f"{self.by} proposes {self.title}", ""),
            ("in a social context with the norms", self.context),
            ("in the circumstances", [*facts(self.circumstances), *timed]),
            (f"the agents should carry out the plan{schedule}", ""),
            ("which brings the new circumstances", facts(self.outcome)),
            ("and realises the goal", self.published.goal.conjuncts() if self.published else ""),
            ("and promotes", self.promotes),
            ("and demotes", self.demotes),
        )


def _clauses(*clauses: tuple[str, Iterable[object]]) -> str:
    """One clause a line. A clause that introduces a list is dropped when the list is empty."""
    lines = (
        (opening, listed(map(str, items), most=_ALL), items == "") for opening, items in clauses
    )
    return (
        "\n".join(f"{opening} {rest}".strip() for opening, rest, bare in lines if rest or bare)
        + "."
    )


def propose(candidate: Candidate, appraise: Appraiser) -> Proposal:
    """What an agent publishes for one of its plans, on its own beliefs."""
    scenario = appraise.scenario
    agent = scenario.agents[candidate.by]
    norms = tuple(name for name in scenario.norms if name in agent.norms)
    bare = Proposal(
        candidate.name, agent.name, candidate.promotes, candidate.demotes, candidate.label, norms
    )
    if agent.beliefs is None or candidate.plan is None:
        return bare
    own = appraise(agent.beliefs, candidate.plan)
    known = [value for value in scenario.values if value in agent.recognises]
    demotes = [v for v in scenario.values if v in bare.demotes or (v in known and v in own.demoted)]
    worked_out = [v for v in known if v in own.promoted and v not in demotes]
    history = own.run.history
    trials = (t for v in known for side in ("promoted", "demoted") for t in own.trials(v, side))
    weighed = sorted({atom for trial in trials for atom in trial.atoms})
    circumstances = {atom: history.initial.get(atom) for atom in (*_relied_on(own.run), *weighed)}
    return replace(
        bare,
        promotes=tuple(v for v in scenario.values if v in bare.promotes or v in worked_out),
        demotes=tuple(demotes),
        plan=candidate.plan,
        published=_published(own.run, circumstances),
        circumstances=circumstances,
        outcome={
            a: history.now(a) for a in history.writes if history.now(a) != history.initial.get(a)
        },
        performers=[scenario.performer(step) for step in candidate.plan.steps],
        step_promotes=_steps_that(own, known, "promoted"),
        step_demotes=_steps_that(own, known, "demoted"),
    )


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
    for action in {id(action): action for action in run.actions if action}.values():
        for moment in Moment:
            changes = [effect.change for effect in action.effects[moment]]
            updated = [c.atom for c in changes if isinstance(c, Update) and c.word != "assign"]
            atoms.update(dict.fromkeys([*action.other_inputs(moment), *updated]))
    return atoms


def _published(run: Run, circumstances: Mapping[Atom, Value]) -> Task:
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


def proposals(scenario: Scenario) -> dict[str, Proposal]:
    """The full proposal of each plan in a scenario."""
    appraise = Appraiser(scenario)
    return {name: propose(candidate, appraise) for name, candidate in scenario.plans.items()}
