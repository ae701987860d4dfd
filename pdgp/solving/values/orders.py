"""Status over every order of values at once (Bench-Capon 2003): the solver chooses the order.

>>> from pdgp.abstract import ValueFramework
>>> chain = ValueFramework("abc", [("a", "b"), ("b", "c")], {"a": "red", "b": "blue", "c": "blue"})
>>> survey(chain)["c"]
ArgumentStatus(status='subjective', witness=('red', 'blue'), counterexample=('blue', 'red'))
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from pdgp.abstract import Audience, Graph, Ints, ValueFramework
from pdgp.solving.asp.program import GroundProgram, including, truths
from pdgp.solving.asp.shipped import is_edited
from pdgp.solving.asp.stamping import template
from pdgp.solving.budget import Budget
from pdgp.solving.inputs import GivenFramework, as_framework
from pdgp.support.errors import InputError

Order = tuple[str, ...]
"""Values, best first."""
Status = Literal["objective", "subjective", "indefensible"]


class ArgumentStatus(NamedTuple):
    """An argument's status, with an order for each way that it can go."""

    status: Status
    witness: Order | None
    """An order under which some extension holds it."""
    counterexample: Order | None
    """An order under which some extension leaves it out."""


def survey(
    framework: GivenFramework,
    audience: Audience | str | None = None,
    *,
    arguments: Iterable[str] | None = None,
    semantics: Literal["preferred", "grounded"] = "preferred",
    timeout: float | None = None,
) -> dict[str, ArgumentStatus]:
    """The status of each argument (or of those named) over all total orders that fit an audience.

    An argument is objective if every extension of every such order holds it, indefensible if none
    does, and otherwise subjective. The audience is by default the framework's own.
    """
    budget, framework = Budget(timeout, threads=1), as_framework(framework)
    if framework.kind == "dung":
        framework = ValueFramework(framework.arguments, framework.for_audience(audience).graph)
    if not isinstance(framework, ValueFramework) or semantics not in ("preferred", "grounded"):
        raise InputError(
            "status needs a value-based framework, and preferred or grounded semantics"
        )
    audience = framework.chosen_audience(audience)
    names = list(framework.arguments if arguments is None else arguments)
    asked = slice(None) if arguments is None else [framework.position(name) for name in names]
    values = list(dict.fromkeys(framework.values.values()))
    program, out, over = ranking_program(framework, audience, values, semantics, budget)
    pairs = np.triu_indices(len(values), 1)
    unused = Audience(audience.steps, framework.value_names)

    orders: list[Order | None] = [None]
    # For each argument, the index in `orders` of one under which it is in (row 0) or out (row 1).
    found_in = np.zeros((2, len(names)), np.int64)
    for model, held, settled in program.vary(out[asked]):
        winners = np.where(truths(model, over[pairs]), *pairs)
        ranking = np.argsort(-np.bincount(winners, minlength=len(values)))
        orders.append(_completed([values[index] for index in ranking.tolist()], unused))
        found_in[held.astype(np.int64), settled] = len(orders) - 1
    return {
        name: ArgumentStatus(
            "subjective" if yes and no else "objective" if yes else "indefensible",
            orders[yes],
            orders[no],
        )
        for name, yes, no in zip(names, *found_in.tolist(), strict=True)
    }


def _completed(ranking: list[str], audience: Audience) -> Order:
    """A ranking with the audience's other values put in where they fit."""
    if len(ranking) == len(audience.values):
        return tuple(ranking)
    return Audience([*pairwise(ranking), *audience.steps], audience.values).values


def ranking_program(
    framework: ValueFramework, audience: Audience, values: list[str], semantics: str, budget: Budget
) -> tuple[GroundProgram, Ints, Ints]:
    """A program whose models each choose a total order of values and label the arguments.

    Returns it with its literals for `out/1` and, as a square array, `over/2`. It ranks `values`,
    which must begin with those that arguments have, in the framework's order.
    """
    graph, number = framework.for_audience(audience).graph, framework.value_numbers
    components = _cyclic_components(graph, number, unvalued=len(framework.value_names))
    ranked = [
        (i, j) for i, v in enumerate(values) for j, w in enumerate(values) if audience.prefers(v, w)
    ]
    facts = f"value(0..{len(values) - 1})." + "".join(f"prefers({i},{j})." for i, j in ranked)
    # An argument with no value, or a fact, gets a number that no ranked value has.
    number = np.where(number < len(framework.value_names), number, len(values))
    attacks = graph.sources, graph.targets, number[graph.sources], number[graph.targets]
    side = len(values) + 1
    cyclic = (components >= 0).nonzero()[0]
    encoding = including("solving/values/orders", "solving/values/orders_acyclic")
    if len(cyclic):
        name = "grounded" if semantics == "grounded" else "orders_preferred"
        encoding = including(f"solving/values/{name}")
    if len(cyclic) or is_edited("solving/values"):
        facts += f"arg(0..{graph.size - 1})."
        facts += "att(%d,%d,%d,%d)." * len(graph) % tuple(np.column_stack(attacks).ravel().tolist())
        facts += "".join(f"component({each},{components[each]})." for each in cyclic)
        program = GroundProgram(budget, encoding, facts)
        return program, program.atoms("out", graph.size), program.atoms("over", side, side)
    # No order leaves a cycle of defeats, so one rule for each attack will do, and can be stamped.
    program = GroundProgram(budget, including("solving/values/orders"), facts)
    out, over = program.fresh(graph.size), program.atoms("over", side, side)
    one_attack = "att(a,b,v,w). #external out(a). #external over(w,v)."
    rules = template(including("solving/values/orders_acyclic"), one_attack)
    a, b, v, w = attacks
    rules.stamp(program, {"out(a)": out[a], "out(b)": out[b], "over(w,v)": over[w, v]}, budget)
    return program, out, over


def _cyclic_components(graph: Graph, values: Ints, unvalued: int) -> Ints:
    """For each argument, a component that holds all cycles of defeat through it, or -1 if none.

    Under a total order such a cycle keeps to one value, or passes an argument that has none.
    """
    lasting = values[graph.sources] == values[graph.targets]
    if (values == unvalued).any():
        whole = graph.components()
        lasting |= np.isin(whole, whole[values == unvalued])[graph.sources]
    kept = graph.with_edges(lasting)
    components = kept.components()
    looped = kept.sources[components[kept.sources] == components[kept.targets]]
    return np.where(graph.mask(looped), components, -1)
