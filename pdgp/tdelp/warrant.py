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
    without_actions,
)
from pdgp.tdelp.syntax import as_program, parse_query

# These limit only how much of a tree is shown. Warrant is decided on the whole tree.
_MOST_BRANCHES, _MOST_NODES = 6, 60


class Defeat(NamedTuple):
    """One argument in an argumentation line, and how it defeats the one before it.

    A defeat that is not `proper` is blocking. The first argument of a line has only `by`.
    """

    by: Argument
    proper: bool = True
    reason: str = ""


Line = tuple[Defeat, ...]


class Tree(NamedTuple):
    """A marked dialectical tree."""

    defeat: Defeat
    undefeated: bool
    children: list[Tree]
    complete: bool
    """False if some defeaters are not shown. One that decides the mark always is."""


class Dialectic:
    """Decides warrant by searching the argumentation lines over a builder's arguments."""

    def __init__(self, builder: ArgumentBuilder) -> None:
        self.builder = builder
        self._streams = SharedIterators()

    def _defeats(self, argument: Argument) -> Iterator[Defeat]:
        """An argument's defeaters.

        Those of its earliest sub-arguments come first, as they settle the most.
        """
        builder = self.builder
        for origin, end in sorted(argument.runs(), key=lambda run: run[0].time):
            denial = complement(origin.literal)
            for time in builder.times(denial, origin.time + (not origin.premises), end):
                for rival in builder.arguments(denial, time):
                    builder.budget.check()
                    order, reason = comparison(rival, builder.carried(origin, time))
                    if order >= 0 and rival.premises:
                        yield Defeat(rival, order > 0, reason)

    def replies(self, line: Line) -> Iterator[Defeat]:
        """The defeaters of a line's last argument that keep the line acceptable.

        A blocking defeater must be answered by a proper one, no sub-argument of an earlier argument
        may return, and the arguments on one side must not contradict each other.
        """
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
        self.builder.budget.check()
        return next((d for d in self.replies(line) if not self.refutation((*line, d))), None)

    def warranting(self, literal: Lit, time: int) -> Argument | None:
        """An undefeated argument for the literal at this time, if there is one."""
        arguments = self.builder.arguments(literal, time)
        return next((each for each in arguments if not self.refutation((Defeat(each),))), None)

    def tree(self, root: Argument) -> Tree:
        shown = 0

        def grown(line: Line) -> Tree:
            nonlocal shown
            shown += 1
            decisive = self.refutation(line)
            room = _MOST_BRANCHES if shown < _MOST_NODES else 0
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
    """The tree of the best argument for the literal, then for its complement, where each exists."""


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
    builder = ArgumentBuilder(GroundTheory(without_actions(theory)), [literal], Budget(timeout))
    dialectic, sides = Dialectic(builder), (literal, complement(literal))
    try:
        pro, con = winners = [dialectic.warranting(side, time) for side in sides]
        pairs = zip(winners, sides, strict=True)
        best = (winner or next(builder.arguments(side, time), None) for winner, side in pairs)
        trees = [dialectic.tree(root) for root in best if root]
    except RecursionError:
        hint = "ask about an earlier time"
        raise InputError("the arguments branch too deeply to be followed", hint) from None
    return Warrant(literal, time, "yes" if pro else "no" if con else "undecided", trees)
