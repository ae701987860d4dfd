"""The reasoning tasks, for every kind of framework and every semantics.

A semantics is given by its name, or as the path of an encoding of your own.

>>> from pdgp.abstract import Framework
>>> nixon = Framework(["dove", "hawk"], [("dove", "hawk"), ("hawk", "dove")])
>>> sorted(extensions(nixon))
[('dove',), ('hawk',)]
>>> sceptical(nixon, "dove")
Acceptance(accepted=False, witness=('hawk',))
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple, TypedDict, Unpack

from pdgp.abstract import Audience, Framework, Mask
from pdgp.solving.asp.shipped import is_edited
from pdgp.solving.budget import Budget
from pdgp.solving.dung.reasoner import dung_reasoner
from pdgp.solving.inputs import GivenFramework, as_framework
from pdgp.solving.semantics import Query, Reasoner, Semantics, semantics_named
from pdgp.support.files import Location

Extension = tuple[str, ...]
"""The names of its members, in the framework's order."""


class Options(TypedDict, total=False):
    """What every task also takes."""

    audience: Audience | str | None
    """For a value-based framework: whose defeats count. By default, the framework's own."""
    timeout: float | None
    """Seconds, after which `TimeLimitError` is raised."""
    threads: int | None
    """With more than one, which witness a hard search returns may vary. No answer does."""


class Acceptance(NamedTuple):
    """Whether an argument is accepted, with an extension that shows it where one can.

    A credulous yes has an extension with the argument; a sceptical no has one without it.
    """

    accepted: bool
    witness: Extension | None

    def __bool__(self) -> bool:
        return self.accepted


class Labelling(NamedTuple):
    """An extension, the arguments that it defeats, and the rest."""

    accepted: Extension
    rejected: Extension
    undecided: Extension


def _budget(options: Options) -> Budget:
    if unexpected := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {unexpected.pop()!r}")
    return Budget(options.get("timeout"), options.get("threads"))


def _reasoner(framework: Framework, semantics: Location, options: Options) -> Reasoner:
    budget = _budget(options)
    faced = framework.for_audience(options.get("audience"))
    named = semantics_named(semantics)
    # The grounded semantics of a Dung framework uses no encoding, so no edit affects it.
    has_shortcuts = named is Semantics.GROUNDED or not is_edited("solving")
    if faced.kind == "dung" and isinstance(named, Semantics) and has_shortcuts:
        return dung_reasoner(faced.graph, named, budget)
    from pdgp.solving.extended_and_collective import generalised_reasoner

    return generalised_reasoner(faced, named, budget)


def _first(reasoner: Reasoner, limit: int | None) -> Iterator[Mask]:
    return islice(reasoner.extensions(), limit and min(limit, sys.maxsize))


def extension(
    framework: GivenFramework, semantics: Location = "preferred", **options: Unpack[Options]
) -> Extension | None:
    """One extension, or None if there is none."""
    framework = as_framework(framework)
    found = _reasoner(framework, semantics, options).find()
    return None if found is None else framework.names(found)


def extensions(
    framework: GivenFramework,
    semantics: Location = "preferred",
    *,
    limit: int | None = None,
    **options: Unpack[Options],
) -> Iterator[Extension]:
    """Every extension, or the first `limit`, each as soon as it is found."""
    framework = as_framework(framework)
    reasoner = _reasoner(framework, semantics, options)
    # Finding one extension has shortcuts that enumeration lacks.
    if limit == 1:
        return iter(() if (found := reasoner.find()) is None else (framework.names(found),))
    return map(framework.names, _first(reasoner, limit))


def labellings(
    framework: GivenFramework,
    semantics: Location = "complete",
    *,
    limit: int | None = None,
    **options: Unpack[Options],
) -> Iterator[Labelling]:
    """Every extension as a labelling."""
    framework = as_framework(framework)
    faced = framework.for_audience(options.get("audience"))
    defeated_by: Callable[[Mask], Mask] = faced.graph.image
    if faced.kind != "dung":
        from pdgp.solving.extended_and_collective import Consequences

        defeated_by = partial(Consequences(faced, _budget(options)).of, predicate="defeated")
    for members in _first(_reasoner(framework, semantics, options), limit):
        defeated = defeated_by(members)
        yield Labelling(*map(framework.names, (members, defeated, ~members & ~defeated)))


def count_extensions(
    framework: GivenFramework, semantics: Location = "preferred", **options: Unpack[Options]
) -> int:
    """How many extensions there are."""
    return _reasoner(as_framework(framework), semantics, options).count()


def credulous(
    framework: GivenFramework,
    argument: str,
    semantics: Location = "preferred",
    **options: Unpack[Options],
) -> Acceptance:
    """Whether some extension holds the argument."""
    framework = as_framework(framework)
    query = Query(framework.position(argument), inside=True)
    found = _reasoner(framework, semantics, options).find(query)
    return Acceptance(False, None) if found is None else Acceptance(True, framework.names(found))


def sceptical(
    framework: GivenFramework,
    argument: str,
    semantics: Location = "preferred",
    **options: Unpack[Options],
) -> Acceptance:
    """Whether every extension holds the argument. With no extension, every one does."""
    framework = as_framework(framework)
    query = Query(framework.position(argument), inside=False)
    found = _reasoner(framework, semantics, options).find(query)
    return Acceptance(True, None) if found is None else Acceptance(False, framework.names(found))


def credulously_accepted(
    framework: GivenFramework, semantics: Location = "preferred", **options: Unpack[Options]
) -> Extension:
    """The arguments that some extension holds."""
    framework = as_framework(framework)
    return framework.names(_reasoner(framework, semantics, options).credulous())


def sceptically_accepted(
    framework: GivenFramework, semantics: Location = "preferred", **options: Unpack[Options]
) -> Extension:
    """The arguments that every extension holds."""
    framework = as_framework(framework)
    return framework.names(_reasoner(framework, semantics, options).sceptical())


def is_extension(
    framework: GivenFramework,
    arguments: Iterable[str],
    semantics: Location = "preferred",
    **options: Unpack[Options],
) -> bool:
    """Whether exactly these arguments form an extension."""
    framework = as_framework(framework)
    members = framework.mask(arguments)
    return _reasoner(framework, semantics, options).verifies(members)
