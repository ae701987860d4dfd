"""Why a plan leads the ranking, in plain sentences."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from pdgp.evaluation.amounts import Basis
from pdgp.evaluation.compromise import Compromise, Concession
from pdgp.evaluation.ranking import Comparisons, Ranked
from pdgp.scenario.evidence import Pool
from pdgp.scenario.model import GOAL
from pdgp.support.numbers import rounded
from pdgp.support.wording import listed

_MOST_NAMED = 10


def recommending(
    unanimous: Sequence[Ranked], comparisons: Comparisons, agents: Collection[str]
) -> Iterator[str]:
    """Why the first of these plans wins, and then how it fares against each of the others."""
    first, *others = unanimous
    if not others:
        yield f"{first.plan} is the only plan that every agent accepts."
        return
    plans = listed((each.plan for each in unanimous), most=_MOST_NAMED)
    yield f"Every agent accepts {plans}; {_lead(first, others, comparisons, agents)}."
    for other in others:
        yield _head_to_head(first.plan, other.plan, comparisons, agents)


def _lead(
    first: Ranked, others: Sequence[Ranked], comparisons: Comparisons, agents: Collection[str]
) -> str:
    """Why the first plan is ranked above the others: the first part of the vote that decides."""

    def margin(other: str) -> int:
        pairs = (first.plan, other), (other, first.plan)
        ours, theirs = (sum(comparisons.beats(a, *pair) for a in agents) for pair in pairs)
        return ours - theirs

    if tied := [each.plan for each in others if each.ties_with(first)]:
        names = listed([first.plan, *tied], most=_MOST_NAMED)
        return f"{names} are tied: {first.plan} is recommended only because it is listed first"
    if all(margin(each.plan) > 0 for each in others):
        rest = others[0].plan if len(others) == 1 else "each of the others"
        return f"more agents prefer {first.plan} to {rest} than the other way round"
    ours, (runner_up, *_, theirs) = first.place, others[0]
    if theirs.improved_on:
        return f"only {first.plan} cannot be bettered for one agent at no cost to the rest"
    if ours.net_losses < theirs.net_losses:
        return f"{first.plan} has the most head-to-head wins less losses"
    more = ours.less_promoted < theirs.less_promoted
    return (
        f"{first.plan} and {runner_up} are level on head-to-head wins less losses, "
        f"but {first.plan} {'promotes more' if more else 'demotes fewer'} values"
    )


def _head_to_head(one: str, other: str, comparisons: Comparisons, agents: Collection[str]) -> str:
    camps: dict[tuple[str, str], list[str]] = {}
    for winner, loser in ((one, other), (other, one)):
        for agent in (each for each in agents if comparisons.beats(each, winner, loser)):
            camps.setdefault((winner, _ground(agent, winner, loser, comparisons)), []).append(agent)
    if not camps:
        return f"No agent prefers either of {one} and {other}."
    ours = sum(len(names) for (winner, _), names in camps.items() if winner == one)
    theirs = sum(map(len, camps.values())) - ours
    result = "beats" if ours > theirs else "draws with" if ours == theirs else "loses to"
    views = (
        f"{listed(names, most=_MOST_NAMED)} prefer{'s' if len(names) == 1 else ''} {winner}{ground}"
        for (winner, ground), names in camps.items()
    )
    return f"{one} {result} {other}, {ours} to {theirs}: {'; '.join(views)}."


def _ground(agent: str, winner: str, loser: str, comparisons: Comparisons) -> str:
    """The weightiest reason why an agent prefers one plan to another, to end a sentence."""
    if agent in comparisons.stated:
        return ", as said in the dialogue"
    preference, positions = comparisons.preferences[agent], comparisons.position
    test, _ = preference.leads(positions[winner], positions[loser])[0]
    better, worse = (preference.plans[positions[plan]] for plan in (winner, loser))
    signs = better.signs.get(test.value, 0), worse.signs.get(test.value, 0)
    if test.basis is Basis.STATED and signs[0] != signs[1]:
        cause = "it promotes" if signs[0] > 0 else f"{loser} demotes"
        return f" for {test.value}, which {cause}"
    assert test.criterion
    figures = " against ".join(
        "unknown" if (amount := plan.amounts[test.criterion]) is None else rounded(amount)
        for plan in (better, worse)
    )
    if test.basis is Basis.STATED:
        return f" for {test.value}, at {figures}"
    return f" for {test.value or 'the metric'}, with {test.criterion.scale.measure} at {figures}"


def compromising(
    compromise: Compromise, ranking: Sequence[Ranked], agents: Collection[str], pool: Pool
) -> Iterator[str]:
    """Why the first plan of the ranking is the compromise, and what it would take."""
    first, *others = ranking
    if first.settlement.evidence:
        yield f"An objection stands against every plan. {first.plan} needs the least new evidence."
    else:
        yield f"{first.plan} is accepted by {len(first.accepted_by)} of {len(agents)}."
    for concession in compromise.concessions:
        for each in concession.evidence:
            rivals = listed(dict.fromkeys(other.by for other in pool.against(each.view)))
            trusted = "" if pool.would_settle(each) else f", and to be trusted over {rivals}"
            yield f"{each.by} would need evidence for {each.statement}{trusted}."
    yield from _reorderings(compromise.concessions, after_evidence=bool(first.settlement.evidence))
    if compromise.instead:
        had = (f"{each.by} had evidence for {each.statement}" for each in compromise.instead)
        yield f"Or all would accept it as they are, if {listed(had, most=_MOST_NAMED)}."
    if tied := [each.plan for each in others if each.ties_with(first)]:
        names = listed([first.plan, *tied], most=_MOST_NAMED)
        yield f"{names} are tied: {first.plan} is the compromise only because it is listed first."


def _reorderings(concessions: Sequence[Concession], *, after_evidence: bool) -> Iterator[str]:
    same: dict[str, list[str]] = {}
    for agent, _, _, reordering in concessions:
        if reordering:
            gain = "reaching the goal" if reordering.gain == GOAL else reordering.gain
            same.setdefault(f"{gain} above {listed(sorted(reordering.harms))}", []).append(agent)
    for change, names in same.items():
        yield (
            f"{listed(names, most=_MOST_NAMED)} would {'then ' if after_evidence else ''}accept it "
            f"if {'it' if len(names) == 1 else 'they'} ranked {change}."
        )
