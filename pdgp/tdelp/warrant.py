"""Dialectical trees and warrant (García and Simari 2004), over t-DeLP's arguments."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from pdgp.solving.budget import Budget
from pdgp.support.display import Displayable
from pdgp.support.errors import InputError, unknown
from pdgp.support.files import Location
from pdgp.tdelp.arguments import Argument, comparison, disagree
from pdgp.tdelp.construction import ArgumentBuilder, SharedIterators
from pdgp.tdelp.grounding import GroundTheory
from pdgp.tdelp.language import (
    DefeasibleRule,
    Lit,
    Program,
    TemporalAction,
    TemporalFact,
    atom_of,
    complement,
)
from pdgp.tdelp.syntax import as_program, parse_query

_MOST_BRANCHES, _MOST_NODES = 6, 60


class Defeat(NamedTuple):
    """One argument of a line. The first has only `by`."""

    by: Argument
    proper: bool = True
    reason: str = ""


Line = tuple[Defeat, ...]


class Tree(NamedTuple):
    defeat: Defeat
    undefeated: bool
    children: list[Tree]
    complete: bool
    """False if some defeaters are not shown. One that decides the mark always is."""


class Dialectic:
    def __init__(self, supply: ArgumentBuilder) -> None:
        self.supply = supply
        self._streams = SharedIterators()

    def _defeats(self, argument: Argument) -> Iterator[Defeat]:
        """Of its earliest sub-arguments first, as those settle the most."""
        supply = self.supply
        for origin, end in sorted(argument.runs(), key=lambda run: run[0].time):
            denial = complement(origin.literal)
            for time in supply.times(denial, origin.time + (not origin.premises), end):
                for rival in supply.arguments(denial, time):
                    supply.budget.check()
                    order, reason = comparison(rival, supply.carried(origin, time))
                    if order >= 0 and rival.premises:
                        yield Defeat(rival, order > 0, reason)

    def replies(self, line: Line) -> Iterator[Defeat]:
        """The defeaters of its last argument with which a line stays acceptable."""
        last, allies = line[-1], line[-2::-2]
        for defeat in self._streams.of(last.by, lambda: self._defeats(last.by)):
            if (
                (last.proper or defeat.proper)
                and not any(earlier.by.includes(defeat.by) for earlier in line)
                and not any(disagree(ally.by.contents, defeat.by.contents) for ally in allies)
            ):
                yield defeat

    def refutation(self, line: Line) -> Defeat | None:
        """An undefeated defeater of the line's last argument."""
        self.supply.budget.check()
        return next((d for d in self.replies(line) if not self.refutation((*line, d))), None)

    def warranting(self, literal: Lit, time: int) -> Argument | None:
        return next(
            (a for a in self.supply.arguments(literal, time) if not self.refutation((Defeat(a),))),
            None,
        )

    def tree(self, root: Argument) -> Tree:
        shown = 0

        def grown(line: Line) -> Tree:
            nonlocal shown
            shown += 1
            decisive, room = self.refutation(line), (_MOST_BRANCHES if shown < _MOST_NODES else 0)
            replies = list(islice(self.replies(line), room + 1))
            kept = dict.fromkeys([*filter(None, [decisive]), *replies[:room]])
            children = [grown((*line, each)) for each in kept]
            return Tree(line[-1], decisive is None, children, len(replies) <= room)

        return grown((Defeat(root),))


@dataclass(frozen=True, repr=False)
class Warrant(Displayable):
    """Whether a literal is warranted, with the dialectical trees that decide it."""

    literal: Lit
    time: int
    answer: Literal["yes", "no", "undecided"]
    """`no` means that the complement is warranted."""
    trees: list[Tree]
    """Of the best argument for the literal, then for its complement, where there is one."""


def warrant(
    program: Program | Location,
    query: str,
    *,
    agent: str | None = None,
    timeout: float | None = None,
) -> Warrant:
    """Whether a literal is warranted by what is common, or by what an agent believes.

    >>> warrant("example:oslo", "at_oslo(ann) @ 5").answer
    'no'
    """
    (literal, time), theory = parse_query(query), as_program(program).theory(agent)
    mentioned: list[Lit] = []
    for each in theory:
        match each:
            case TemporalFact():
                mentioned.append(each.literal)
            case DefeasibleRule():
                mentioned += [each.head, *(premise for premise, _ in each.body)]
            case TemporalAction():
                mentioned += [*each.needs, *each.gives]
    known = dict.fromkeys(f"{atom_of(each)[0]}/{len(each) - 1}" for each in mentioned)
    if (asked := f"{atom_of(literal)[0]}/{len(literal) - 1}") not in known:
        raise unknown("predicate", asked, known)
    ground = GroundTheory(tuple(each for each in theory if not isinstance(each, TemporalAction)))
    dialectic, sides = (
        Dialectic(ArgumentBuilder(ground, [literal], Budget(timeout))),
        (literal, complement(literal)),
    )
    try:
        pro, con = winners = [dialectic.warranting(side, time) for side in sides]
        best = (
            w or next(dialectic.supply.arguments(s, time), None)
            for w, s in zip(winners, sides, strict=True)
        )
        trees = [dialectic.tree(root) for root in best if root]
    except RecursionError:
        raise InputError(
            "the arguments branch too deeply to be followed", "ask about an earlier time"
        ) from None
    return Warrant(literal, time, "yes" if pro else "no" if con else "undecided", trees)
