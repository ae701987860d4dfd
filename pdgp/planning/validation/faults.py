"""What can be wrong with a plan, and how each fault is put into words."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from pdgp.planning.pddl.actions import Moment
from pdgp.planning.pddl.formulas import Formula, Literal, Modality, Temporal
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.tasks import Domain, show_value
from pdgp.planning.validation.history import Happening, History
from pdgp.planning.validation.trajectory import ConstraintOutcome
from pdgp.support.atoms import Atom, show_atom
from pdgp.support.numbers import Time, show

_MOST_CAUSES = 3
CONDITION_NAMES = ("precondition", "invariant", "termination condition")


class FaultKind(StrEnum):
    """The kinds of fault, each with the id of the critical question that it bears on."""

    UNDEFINED = "CQA-01"
    FALSE_CONDITION = "CQA-03"
    DURATION = "CQAT-01"
    MISTIMED = "CQAT-04"
    CONDITION_CLASH = "CQAC-03"
    EFFECT_CLASH = "CQAC-04"
    GOAL = "CQPP-04"
    CONSTRAINT = "CQSC-01"


class Fault(Struct, frozen=True):
    """One thing wrong with a plan. `step` is an index, or None for the goal or a constraint."""

    question: FaultKind
    step: int | None
    time: Time
    condition: str
    """The condition, bound or effect at fault, as PDDL."""
    problem: str
    """What is wrong, in words that follow the step's name."""
    message: str
    atoms: tuple[Atom, ...] = ()
    """The facts and fluents whose values make it a fault."""
    tick: int = 0
    culprit: Happening | None = None
    """What made the condition false, or clashes with the step; None for the initial state."""
    follows: int | None = None
    """The index of the root fault that this is a consequence of; None for a root fault."""
    repeats: bool = False
    """Whether this is the same fault as its root, at another step."""


class Narrator:
    """Describes the steps, happenings and states of one run in words, for messages."""

    def __init__(self, plan: Plan, domain: Domain, history: History) -> None:
        self._plan = plan
        self._domain = domain
        self._history = history

    def step(self, index: int | None) -> str:
        if index is None:
            return "the goal"
        step = self._plan.steps[index]
        return (
            f"{step.text} at {show(step.start)}"
            if self._plan.timed
            else f"step {index + 1}, {step.text},"
        )

    def happening(self, happening: Happening) -> str:
        if happening.step is None:
            return f"a timed literal at {show(happening.time)}"
        if happening.moment == Moment.START:
            return self.step(happening.step).removesuffix(",")
        return f"the end of {self._plan.steps[happening.step].text} at {show(happening.time)}"

    def cause(
        self, formula: Formula, atoms: tuple[Atom, ...], tick: int, *, named: bool = False
    ) -> str:
        """Why a formula was false just before `tick`. Unless `named`, a lone fact is just "it"."""
        causes = []
        if len(atoms) > _MOST_CAUSES:  # What the plan itself has changed explains most.
            atoms = tuple(sorted(atoms, key=lambda atom: not self._history.last_write(atom, tick)))
        for atom in atoms[:_MOST_CAUSES]:
            write, value = self._history.last_write(atom, tick), self._history.before(tick)(atom)
            name = "it" if formula == Literal(atom) and not named else show_atom(atom)
            truth = "false" if value is None else "true"
            if atom[0] in self._domain.functions:
                since = f" after {self.happening(write.happening)}" if write else ""
                causes.append(
                    f"there is {show_value(atom, value, self._domain)}"
                    if value is None
                    else f"{name} is {show(value)}{since}"
                )
            elif write:
                causes.append(f"{name} was made {truth} by {self.happening(write.happening)}")
            else:
                causes.append(f"{name} is {truth} in the initial state")
        more = " and more" if len(atoms) > _MOST_CAUSES else ""
        if formula.truth(state := self._history.before(tick)) is None and all(
            state(atom) is not None for atom in atoms
        ):
            return (
                f"it divides by zero, as {' and '.join(causes)}" if causes else "it divides by zero"
            )
        return " and ".join(causes) + more if causes else "it can never hold"

    def moment(self, rule: Temporal, tick: int) -> str:
        """Name the last change, up to this tick, to an atom that a constraint reads."""
        writes = filter(None, (self._history.last_write(atom, tick + 1) for atom in rule.atoms()))
        latest = max((write.happening for write in writes), key=lambda h: h.tick, default=None)
        return f"after {self.happening(latest)}" if latest else "in the initial state"

    def ruling(self, rule: Temporal, outcome: ConstraintOutcome) -> str:
        """Why a trajectory constraint is met, or is not."""
        first, second, times = rule.parts[0], rule.parts[-1], list(map(show, rule.times))
        if outcome.tick is None:
            return f"{rule} is met" if outcome.truth else f"{first} never holds"
        when = self.moment(rule, outcome.tick)
        if outcome.truth is None:
            return f"{rule} reads an undefined amount {when}"
        if outcome.truth:
            return f"{first} holds {when}"
        match rule.word:
            case Modality.WITHIN:
                return f"{first} holds only {when}, which is later than {times[0]}"
            case Modality.AT_MOST_ONCE:
                return f"{first} comes true for a second time {when}"
            case Modality.SOMETIME_BEFORE:
                return f"{first} holds {when}, and {second} has not held before"
            case Modality.SOMETIME_AFTER | Modality.ALWAYS_WITHIN:
                limit = f" within {times[0]}" if times else ""
                return f"{first} holds {when}, and {second} does not follow{limit}"
        atoms = tuple(dict.fromkeys(first.grounds(self._history.before(outcome.tick + 1))))
        return self.cause(first, atoms, outcome.tick + 1, named=True)
