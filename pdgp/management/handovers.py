"""Who would have to bring about what, for a goal that no agent can reach alone.

Each agent works out in private what it could make true, supposing that nothing is ever undone, and
announces only that. The others go on from there. From the goal, each then traces its own steps back
to the facts that it took from others.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import groupby

from pdgp.planning.pddl.actions import Action
from pdgp.planning.pddl.formulas import Literal
from pdgp.planning.pddl.plans import Step
from pdgp.planning.pddl.tasks import Task
from pdgp.planning.planners.lookahead import plain_needs, promising
from pdgp.support.atoms import Atom, Index
from pdgp.support.numbers import Time


class _Reachability:
    """The facts that one agent could make true, in the delete relaxation of its task."""

    def __init__(self, task: Task) -> None:
        self._task = task
        timed = (change.literal for change in task.timed)
        coming = (each.atom for each in timed if isinstance(each, Literal) and each.positive)
        self._facts: set[Atom] = set()
        self._index = Index()
        self._learn([*task.initial, *coming])
        self._tried: set[Atom] = set()
        self.needs: dict[Atom, list[Atom]] = {}
        """For each fact that it could bring about, those that the step needs."""

    def widen(self, announced: Iterable[Atom]) -> list[Atom]:
        """Take in the facts that others announce, and return those newly reachable."""
        new = self._learn(announced)
        calls = promising(self._task, self._index, new if self._tried else None)
        made: list[Atom] = []
        while fresh := [call for call in dict.fromkeys(calls) if call not in self._tried]:
            self._tried.update(fresh)
            made += (new := [atom for call in fresh for atom in self._take(call)])
            calls = promising(self._task, self._index, new)
        return made

    def _learn(self, atoms: Iterable[Atom]) -> list[Atom]:
        new = [atom for atom in dict.fromkeys(atoms) if atom not in self._facts]
        self._facts.update(new)
        for atom in new:
            self._index.add(atom)
        return new

    def _take(self, call: Atom) -> list[Atom]:
        if not isinstance(action := self._task.instance(Step(call, Time(0))), Action):
            return []
        changes = (effect.change for part in action.effects for effect in part)
        new = self._learn(c.atom for c in changes if isinstance(c, Literal) and c.positive)
        self.needs |= dict.fromkeys(new, plain_needs(self._task, action))
        return new


def handovers(views: Mapping[str, Task], wanted: Iterable[Atom]) -> list[tuple[str, list[Atom]]]:
    """Turns in which an agent brings about facts for later turns, ending with those wanted."""
    reachable = {name: _Reachability(task) for name, task in views.items()}
    turns: dict[Atom, tuple[int, str]] = {}
    wanted, known = list(wanted), -1
    while known < len(turns) and not turns.keys() >= set(wanted):
        known = len(turns)
        for name, its in reachable.items():
            turns |= dict.fromkeys(its.widen(turns), (len(turns), name))
    handed = {atom for atom in wanted if atom in turns}
    queue, seen = list(handed), set(handed)
    for atom in queue:
        maker = turns[atom][1]
        initial = views[maker].initial
        needs = {n for n in reachable[maker].needs[atom] if n in turns and n not in initial}
        handed |= {need for need in needs if turns[need] != turns[atom]}
        queue += needs - seen
        seen |= needs
    in_order = (atom for atom in turns if atom in handed)
    return [(name, list(atoms)) for (_, name), atoms in groupby(in_order, turns.__getitem__)]
