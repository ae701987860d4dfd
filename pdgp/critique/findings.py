"""Critical questions, and what asking one can turn up."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from msgspec import Struct

from pdgp.planning.pddl.plans import Plan, Step
from pdgp.scenario.beliefs import Topic
from pdgp.scenario.evidence import Evidence

if TYPE_CHECKING:
    from pdgp.critique.examination import Examination


class Force(StrEnum):
    """What a finding becomes in a framework."""

    OBJECTION = "objection"
    """A fact that attacks the plan."""
    DENIAL = "denial"
    """A fact that attacks one claimed benefit."""
    HARM = "harm"
    """An argument with the demoted value that attacks the plan."""
    DISSENT = "dissent"
    """No argument: the critic ranks the value below `goal`, which changes its verdict alone."""
    SUGGESTION = "suggestion"
    """Nothing: it is only reported."""


class Point(Struct, frozen=True):
    """One reason to ask a critical question of a plan, as the question's test reports it."""

    element: str
    """The thing in question: a condition, an effect, a step, a value."""
    message: str
    steps: tuple[int, ...] = ()
    """The indexes of the steps concerned."""
    topics: frozenset[Topic] = frozenset()
    """The critic's beliefs that it rests on. Evidence on one of these may answer it."""
    value: str | None = None
    """The value that a harm demotes, or whose benefit a denial attacks."""
    views: tuple[str, str] | None = None
    """What the proposer and the critic hold, where the topics would not say it as well."""
    change: tuple[tuple[int, Step], ...] = ()
    """A suggested schedule: the new form of each step that moves."""
    relation: str | None = None
    """Allen's relation between the two steps concerned."""
    count: int = 1
    """How many times over the plan has this fault."""
    minor: bool = False
    """Whether nothing turns on it: a suggestion that gains nothing, or a difference between two
    definitions that does the plan no damage. It never defeats.
    """

    def applied(self, plan: Plan) -> Plan:
        """The plan with the suggested change made."""
        changed = dict(self.change)
        return Plan(tuple(changed.get(n, step) for n, step in enumerate(plan.steps)), plan.timed)


@dataclass(frozen=True)
class Question:
    """A critical question, with the test that says when a critic has reason to ask it."""

    id: str
    layer: int
    type: str
    wording: str
    force: Force
    test: Callable[[Examination], Iterable[Point]]
    extension: bool = False
    """True for a question that is not among the thesis's 36."""
    needs_steps: bool = True
    """Whether to leave it unasked in a scenario without PDDL."""

    @property
    def defeats(self) -> bool:
        return self.force is not Force.SUGGESTION


class Standing(StrEnum):
    """How a finding, or a piece of evidence, fares once all the evidence is in."""

    STANDS = "stands"
    DISPUTED = "disputed"
    ANSWERED = "answered"


class Finding(Struct, frozen=True):
    """A point that the agent `by` makes about a plan."""

    plan: str
    by: str
    question: Question
    point: Point
    beliefs: Mapping[str, str] = {}
    """What the critic and another agent each believe, where they differ."""
    answers: tuple[Evidence, ...] = ()
    """The evidence that attacks the finding, whoever has it."""
    grounds: tuple[Evidence, ...] = ()
    """The evidence that settles the topics that the finding rests on."""
    doubt: str = ""
    """The critic's beliefs behind the finding that others do not share and no evidence covers."""
    standing: Standing = Standing.STANDS

    @property
    def key(self) -> tuple[object, ...]:
        """The identity of a finding, which is the same whoever makes it and on whatever beliefs."""
        return self.question.id, self.point.element, self.point.steps[:1]
