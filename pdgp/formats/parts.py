"""What a file says of a framework, before anyone knows which kind it is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pdgp.abstract import (
    Audience,
    CollectiveFramework,
    ExtendedFramework,
    Framework,
    ValueFramework,
)
from pdgp.support.errors import InputError


class Parts(NamedTuple):
    """Everything that any kind of framework can hold, by name."""

    arguments: Sequence[str]
    attacks: Sequence[tuple[str, str]] = ()
    values: Mapping[str, str] = {}
    facts: Sequence[str] = ()
    prefers: Sequence[tuple[str, str]] = ()
    meta: Sequence[tuple[str, str, str]] = ()
    joint: Sequence[tuple[Sequence[str], str]] = ()
    notes: Mapping[str, str] = {}

    @classmethod
    def of(cls, framework: Framework) -> Parts:
        parts = cls(list(framework.arguments), framework.attacks, notes=dict(framework.notes))
        match framework:
            case ValueFramework():
                facts = framework.names(framework.mask(framework.facts))
                values, prefers = dict(framework.values), framework.audience.steps
                return parts._replace(values=values, facts=facts, prefers=prefers)
            case ExtendedFramework():
                return parts._replace(meta=framework.meta_attacks)
            case CollectiveFramework():
                return parts._replace(joint=framework.joint_attacks)
        return parts

    def beyond_dung(self) -> dict[str, str]:
        """The kinds that these parts call for, each with what calls for it."""
        found = {
            "vaf": "values" if self.values or self.facts or self.prefers else "",
            "eaf": "attacks on attacks" if self.meta else "",
            "setaf": "joint attacks" if self.joint else "",
        }
        return {kind: what for kind, what in found.items() if what}

    def framework(self) -> Framework:
        """The simplest kind of framework that holds all the parts."""
        kinds, plain = self.beyond_dung(), (self.arguments, self.attacks)
        if len(kinds) > 1:
            cause = f"no kind of framework has both {' and '.join(kinds.values())}"
            raise InputError(cause, "keep one of them")
        if "vaf" in kinds:
            audience = Audience(self.prefers)
            return ValueFramework(
                *plain, self.values, facts=self.facts, audience=audience, notes=self.notes
            )
        if "eaf" in kinds:
            return ExtendedFramework(*plain, self.meta, notes=self.notes)
        if "setaf" in kinds:
            return CollectiveFramework(*plain, self.joint, notes=self.notes)
        return Framework(*plain, notes=self.notes)


def fresh_names(prefix: str, count: int, taken: Sequence[str]) -> list[str]:
    """`count` numbered names, none of which is in `taken`."""
    while any(name.startswith(prefix) for name in taken):
        prefix += "_"
    return [f"{prefix}{number}" for number in range(1, count + 1)]
