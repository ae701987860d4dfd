"""The Journey experiment and sweeps, as tables, JSON and files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pdgp.agents.scenario_dialogues import ProposalResult
from pdgp.experiments.journey import (
    STRATEGIES,
    JourneyRun,
    count_matching,
    own_order_runs,
    published_runs,
)
from pdgp.experiments.sweeps import Estimate, SweepRun
from pdgp.render.plots import line_chart
from pdgp.render.simulations import simulation_json
from pdgp.render.tables import aligned, as_csv
from pdgp.support.wording import Lines, listed


def journey_json(runs: Sequence[JourneyRun]) -> dict[str, object]:
    tables = {"runs": runs, "published": published_runs()}
    listings = {
        name: [run._asdict() | simulation_json(run) for run in rows]
        for name, rows in tables.items()
    }
    matching = {"thesis_order": count_matching(runs), "own_order": count_matching(own_order_runs())}
    return {**listings, "matching": matching}


def _offers(offers: Sequence[ProposalResult]) -> str:
    return " ".join(f"{'+' if outcome == 'accepted' else '-'}{plan}" for _, plan, outcome in offers)


def journey_text(runs: Sequence[JourneyRun]) -> str:
    ours, theirs = ({run[:5]: run for run in table} for table in (runs, published_runs()))
    rows: list[tuple[str, ...]] = [
        (
            "case",
            "starter",
            "proposals",
            "agreed",
            "published, if not the same",
            "questions",
            "published",
            "fair",
        )
    ]
    for pair in dict.fromkeys(run[:3] for run in runs):
        own, printed = (
            [table[key] for s in STRATEGIES if (key := (*pair, "thesis", s)) in table]
            for table in (ours, theirs)
        )
        differs = (own[0].proposals, own[0].agreed) != (printed[0].proposals, printed[0].agreed)
        other = f"{_offers(printed[0].proposals)}: {printed[0].agreed or '-'}" if differs else ""
        counts = ("/".join(str(run.questions) for run in each) for each in (own, printed))
        fair = ours[*pair, "fair", "informed"].agreed or "-"
        rows.append(
            (
                f"{pair[0]}{pair[1]}",
                pair[2],
                _offers(own[0].proposals),
                own[0].agreed or "-",
                other,
                *counts,
                fair,
            )
        )
    summary = [
        f"Questions are for {'/'.join(STRATEGIES)}. {count_matching(runs)} "
        f"of {len(rows) - 1} runs match the published ones.",
        "That is with ties broken as in the thesis's Table 7.7. "
        f"With the plans in their own order, {count_matching(own_order_runs())} match.",
    ]
    for policy in ("thesis", "fair"):
        mine = [run for run in runs if run.policy == policy]
        outcomes = {run[:3]: run.agreed for run in mine}
        by_pair = [
            {agreed for key, agreed in outcomes.items() if key[:2] == pair}
            for pair in {key[:2] for key in outcomes}
        ]
        totals = listed(
            f"{s} {sum(run.questions for run in mine if run.strategy == s)}" for s in STRATEGIES
        )
        summary.append(
            f"{policy}: {list(outcomes.values()).count(None)} runs without agreement; the starter "
            f"matters in {sum(len(each) > 1 for each in by_pair)} "
            f"of {len(by_pair)} pairs; questions {totals}."
        )
    return Lines.of([aligned(rows), "", *summary])


def _cells(trials: Sequence[SweepRun]) -> Iterator[tuple[str, dict[str, Estimate]]]:
    groups = {"all": list(trials)}
    for factor in ("agents", "conflict", "evidence"):
        for trial in trials:
            groups.setdefault(f"{factor} {getattr(trial.recipe, factor):g}", []).append(trial)
    for label, group in groups.items():
        yield (
            label,
            {
                name: Estimate.of([trial.questions[name] for trial in group])
                for name in group[0].questions
            },
        )


def sweep_json(trials: Sequence[SweepRun]) -> dict[str, object]:
    means = {
        label: {name: each._asdict() for name, each in cell.items()}
        for label, cell in _cells(trials)
    }
    return {
        "questions": means,
        "runs": [trial._asdict() | {"recipe": trial.recipe._asdict()} for trial in trials],
    }


def sweep_text(trials: Sequence[SweepRun]) -> str:
    rows = [
        [label, *(f"{e.mean:.1f} ± {e.margin:.1f}" for e in cell.values())]
        for label, cell in _cells(trials)
    ]
    table = aligned([["mean questions", *trials[0].questions], *rows], right=range(1, len(rows[0])))
    same, agreed = sum(t.same_outcomes for t in trials), sum(bool(t.agreed) for t in trials)
    summary = (
        f"95% intervals. Of {len(trials)} scenarios, {same} "
        f"end the same under every strategy, and {agreed} in agreement."
    )
    return Lines.of([table, "", summary])


def sweep_files(trials: Sequence[SweepRun]) -> dict[str, str]:
    """The text of each of `SWEEP_FILES`."""
    header = [
        "agents",
        "conflict",
        "evidence",
        "seed",
        "agreed",
        "same_outcomes",
        *trials[0].questions,
    ]
    rows = [
        [t.recipe.agents, *t.recipe[4:], t.agreed or "", t.same_outcomes, *t.questions.values()]
        for t in trials
    ]
    by_conflict = [
        (float(label.split()[1]), cell)
        for label, cell in _cells(trials)
        if label.startswith("conflict")
    ]
    lines = {
        name: sorted((share, cell[name].mean) for share, cell in by_conflict)
        for name in trials[0].questions
    }
    chart = line_chart(lines, "share of beliefs in conflict", "mean questions")
    return dict(zip(SWEEP_FILES, (as_csv([header, *rows]), chart), strict=True))


SWEEP_FILES = ("results.csv", "questions.svg")
