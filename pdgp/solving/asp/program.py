"""A ground logic program in clingo, spoken to in integer literals.

Literals are numbered from 1; a negative one stands for the atom's absence.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from clingo import Control, Function, MessageCode, Model, SolveHandle, String, Symbol

from pdgp.abstract import Ints, Mask
from pdgp.solving.asp.shipped import encoding_path
from pdgp.solving.budget import Budget
from pdgp.support.errors import PdgpError

# Rare restarts and a small store of learnt clauses suit hard random frameworks, whose proofs
# have little structure to exploit. These were chosen by a search over clasp's options.
_OPTIONS = (
    *("--configuration=frumpy", "--eq=0", "--no-init-moms"),
    *("--heuristic=Domain,98", "--score-res=multiset", "--score-other=no"),
    *("--restarts=x,1000,2", "--save-progress=180"),
    *("--deletion=basic,75", "--del-init=10,1000,9000", "--del-grow=0", "--del-cfl=+,500,10"),
    *("--del-glue=2", "--otfs=2", "--reverse-arcs=1", "--contraction=250"),
    *("--strengthen=recursive,short", "--distribute=conflict,global,12", "--integrate=all,1024"),
)
# One thread searches for this many conflicts before the others join it.
_SOLO_CONFLICTS = 5_000
_POLL_SECONDS = 0.02


class ConflictLimitError(Exception):
    """A search reached its conflict limit, or a strategy gave up, without an answer."""


class RefusedEncodingError(PdgpError):
    """clingo could not parse or ground an encoding. The message is clingo's own."""


def control(
    encoding: str, facts: str, options: Sequence[str] = (), observer: Any = None
) -> Control:
    """A clingo control in which the text of an encoding is grounded with `facts`."""
    messages: list[str] = []

    def log(code: MessageCode, message: str) -> None:
        if code is MessageCode.RuntimeError:
            messages.append(message)

    clingo = Control(options, logger=log)
    if observer:
        clingo.register_observer(observer, replace=True)
    try:
        if facts:
            clingo.add(encoding)
            clingo.add(facts)
            clingo.ground()
    except RuntimeError as error:
        raise RefusedEncodingError(messages[0] if messages else str(error)) from None
    return clingo


def including(*names: str) -> str:
    """The text that stands for these shipped encodings."""
    return "".join(f"#include {String(str(encoding_path(name)))}." for name in names)


def answer_sets(encoding: str, facts: str, most: int) -> list[list[list[str]]]:
    """The atoms shown in each of the first answer sets, each as its name and its arguments."""
    clingo = control(including(encoding), facts, [str(most)])  # The handle does not keep it alive.
    with clingo.solve(yield_=True) as handle:
        # Splitting a model's text is many times faster than visiting its symbols.
        return [[re.findall(r"\w+", atom) for atom in str(model).split()] for model in handle]


def truths(model: Model, literals: Ints) -> Mask:
    """Which of these literals hold in the model."""
    return np.fromiter(map(model.is_true, literals.tolist()), np.bool_, len(literals))


class GroundProgram:
    """A logic program that clingo grounds once. After that, only ground rules are added."""

    def __init__(self, budget: Budget, encoding: str = "", facts: str = "") -> None:
        budget.check()
        self._budget = budget
        self.control = control(encoding, facts, _OPTIONS)
        self._settings: Any = self.control.configuration
        with self.control.backend() as backend:
            # This atom is never true. It stands for any atom that the grounder left out.
            self._false = self._last_atom = backend.add_atom()
        self.require([-self._false])

    def fresh(self, count: int) -> Ints:
        """The literals of `count` new atoms."""
        self._last_atom += count
        return np.arange(self._last_atom - count, self._last_atom) + 1

    def atoms(self, predicate: str, *shape: int) -> Ints:
        """The literal of `predicate(i, ...)` for all indexes within `shape`."""
        literals = np.full(shape, self._false)
        for atom in self.control.symbolic_atoms.by_signature(predicate, len(shape)):
            index = tuple([term.number for term in atom.symbol.arguments])
            literals[index] = atom.literal or self._false
        return literals

    def atoms_of(self, predicate: str, terms: Sequence[Symbol]) -> Ints:
        """The literal of `predicate(term)` for each term."""
        found = (self.control.symbolic_atoms[Function(predicate, [term])] for term in terms)
        return np.array([(atom and atom.literal) or self._false for atom in found], np.int64)

    def project(self, literals: Ints) -> None:
        """From now on, models that agree on these literals count as one."""
        with self.control.backend() as backend:
            backend.add_project(literals.tolist())
        self._settings.solve.project = "project"

    def keep_optimal(self) -> None:
        """From now on, give only the models that the encoding's `#minimize` finds best."""
        if costs := [model.cost for model in self.models()]:
            self._settings.solve.opt_mode = ",".join(["enum", *map(str, costs[-1])])

    def require(self, clause: Ints | Sequence[int]) -> None:
        """From now on, one of these literals holds."""
        with self.control.backend() as backend:
            backend.add_rule([], [-int(literal) for literal in clause])

    def claim(self, conditions: Iterable[int]) -> int:
        """A new atom that is free to hold whenever all of these do."""
        with self.control.backend() as backend:
            # Solving may have used up some numbers, for an encoding's #minimize.
            self._last_atom = max(self._last_atom + 1, backend.add_atom())
            backend.add_rule([self._last_atom], list(conditions), choice=True)
        return int(self._last_atom)

    def solve(
        self,
        read: Ints,
        assume: Ints | Sequence[int] = (),
        some: Ints | None = None,
        conflict_limit: int | None = None,
    ) -> Mask | None:
        """The truth of `read` in a model where all of `assume` and one of `some` hold.

        One thread searches first, so that easy problems always give the same model. Raises
        `ConflictLimitError` after `conflict_limit` conflicts.
        """
        assumptions = np.asarray(assume, np.int64).tolist()
        if some is None:
            return self._solve(read, assumptions, conflict_limit)
        # A clause cannot be removed, so it is guarded by an atom that is afterwards made false.
        switch = self.claim([])
        self.require([-switch, *some.tolist()])
        try:
            return self._solve(read, [switch, *assumptions], conflict_limit)
        finally:
            self.require([-switch])

    def _solve(self, read: Ints, assumptions: list[int], conflict_limit: int | None) -> Mask | None:
        found: list[Mask] = []

        def keep(model: Model) -> bool:
            found.append(truths(model, read))
            return False

        self._search(assumptions, 1, keep, conflict_limit)
        return found[0] if found else None

    def cheapest(
        self, read: Ints, assume: Sequence[int] = (), avoid: Sequence[int] = ()
    ) -> Mask | None:
        """The truth of `read` in a model that minimises the encoding's costs plus `avoid`."""
        with self.control.backend() as backend:
            backend.add_minimize(0, [(literal, 1) for literal in avoid])
        self._settings.solver.opt_strategy = "usc"
        found = [truths(model, read) for model in self.models(assume)]
        return found[-1] if found else None

    def count(self) -> int:
        self._search([], 0, None, None)
        return int(self.control.statistics["summary"]["models"]["enumerated"])

    def _search(
        self,
        assumptions: list[int],
        models: int,
        on_model: Callable[[Model], bool] | None,
        conflict_limit: int | None,
    ) -> None:
        threads = self._budget.threads
        stages = [(1, _SOLO_CONFLICTS), (threads, None)]
        if not models:  # All models are wanted, so it does not matter which comes first.
            stages = [(threads, None)]
        elif conflict_limit or threads == 1:
            stages = [(1, conflict_limit)]
        for workers, conflicts in stages:
            self._configure(models, "bt", workers, conflicts)
            with self.control.solve(assumptions, on_model=on_model, async_=True) as handle:
                self._wait(handle)
                if not handle.get().unknown:
                    return
        raise ConflictLimitError

    def models(
        self, assume: Ints | Sequence[int] = (), *, steered: bool = False
    ) -> Iterator[Model]:
        """Every model, from one thread. If `steered`, the caller adds clauses as they come."""
        self._configure(0, "record" if steered else "bt", 1, None)
        assumptions = np.asarray(assume, np.int64).tolist()
        with self.control.solve(assumptions, yield_=True, async_=True) as handle:
            while True:
                handle.resume()
                self._wait(handle)
                if (model := handle.model()) is None:
                    return
                yield model

    def vary(self, literals: Ints, seek: bool | None = None) -> Iterator[tuple[Model, Mask, Ints]]:
        """Yield models until each literal has had every possible value, or just the value `seek`.

        Each model comes with the values that are new in it, and the indexes of their literals.
        """
        solver = self._settings.solver
        # Random signs and fresh starts make each model differ widely from the one before.
        solver.sign_def, solver.save_progress, solver.restart_on_model = "rnd", "0", "1"
        waiting = np.arange(len(literals))
        missing = None if seek is None else np.full(len(literals), seek)
        for model in self.models(steered=True):
            values = truths(model, literals[waiting])
            if missing is None:
                yield model, values, waiting
                missing = ~values
            else:
                new = values == missing
                yield model, values[new], waiting[new]
                waiting, missing = waiting[~new], missing[~new]
            some_new_value = np.where(missing, literals[waiting], -literals[waiting])
            model.context.add_clause(some_new_value.tolist())

    def _configure(self, models: int, mode: str, workers: int, conflicts: int | None) -> None:
        solve = self._settings.solve
        solve.models, solve.enum_mode = str(models), mode
        solve.parallel_mode = f"{workers},{'compete' if models else 'split'}"
        solve.solve_limit = str(conflicts or "umax")

    def _wait(self, handle: SolveHandle) -> None:
        self._budget.check()
        while not handle.wait(_POLL_SECONDS):
            self._budget.check()
