"""From what was said to argumentation frameworks.

| Argument            | Value | Attacks                                                  |
| ------------------- | ----- | -------------------------------------------------------- |
| `plan(P)`           | goal  |                                                          |
| `harm(P,w)`         | w     | `plan(P)`                                                |
| `benefit(P,v)`      | v     | every `harm(P,w)` with w other than v                    |
| `objection(P,A,Q)`  | fact  | `plan(P)`, or only the benefit that it denies            |
| `answer(A,TOPIC)`   | fact  | the findings that it answers, and its counter-evidence   |
| `counter(B,A,TOPIC)`| fact  | that answer                                              |

An attack by evidence fails if a more trusted agent has evidence on the same topic.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from pdgp.abstract import Audience, ExtendedFramework, Framework, ValueFramework
from pdgp.critique.findings import Finding, Force, Standing
from pdgp.critique.proposals import Proposal
from pdgp.scenario.evidence import Evidence, Pool
from pdgp.scenario.model import GOAL, Scenario
from pdgp.solving.tasks import labellings
from pdgp.support.errors import unknown
from pdgp.support.wording import visible


class CompiledArgument(NamedTuple):
    """An argument, with the way back to what it was made from. A fact has no value."""

    name: str
    role: str
    """`plan`, `benefit`, `harm`, `objection`, `answer` or `counter`."""
    plan: str | None
    value: str | None
    note: str
    source: Proposal | Finding | Evidence


@dataclass
class Compilation:
    """The arguments of a debate and their attacks, before values or trust decide any."""

    scenario: Scenario
    arguments: dict[str, CompiledArgument] = field(default_factory=dict)
    attacks: dict[tuple[str, str], None] = field(default_factory=dict)
    plans: dict[str, str] = field(default_factory=dict)
    """The argument of each plan."""
    distrusted: dict[tuple[str, str], tuple[str, str]] = field(default_factory=dict)
    """The attacks that fail for lack of trust, each with the more and the less trusted agent."""
    findings: dict[int, str] = field(default_factory=dict)
    """The argument that each finding makes, by its position in the debate."""

    @cached_property
    def standings(self) -> dict[str, Standing]:
        """How each argument fares before values are weighed: its grounded label among the facts."""
        by_facts = [
            attack
            for attack in self.attacks
            if not self.arguments[attack[0]].value and attack not in self.distrusted
        ]
        standings = dict.fromkeys(self.arguments, Standing.STANDS)
        if by_facts:
            (labels,) = labellings(Framework(self.arguments, by_facts), "grounded")
            standings |= dict.fromkeys(labels.rejected, Standing.ANSWERED)
            standings |= dict.fromkeys(labels.undecided, Standing.DISPUTED)
        return standings

    @cached_property
    def _attackers(self) -> dict[str, list[tuple[int, str]]]:
        """The attackers of each argument, as pairs of the attack's position and the attacker."""
        found: dict[str, list[tuple[int, str]]] = {name: [] for name in self.arguments}
        for position, (source, target) in enumerate(self.attacks):
            found[target].append((position, source))
        return found

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.arguments)}

    @cached_property
    def _about(self) -> dict[str | None, list[str]]:
        found: dict[str | None, list[str]] = {}
        for name, argument in self.arguments.items():
            found.setdefault(argument.plan, []).append(name)
        return found

    def only(self, plan: str) -> Compilation:
        """The arguments about one plan, with the evidence that bears on them."""
        kept = set(self._about[plan])
        # Evidence is two attacks deep at most: answers to findings, then counters to those.
        for _ in ("answers", "counters"):
            kept |= {source for name in kept for _, source in self._attackers[name]}
        in_order = sorted(kept, key=self._positions.__getitem__)
        arguments = {name: self.arguments[name] for name in in_order}
        found = sorted((at, source, name) for name in kept for at, source in self._attackers[name])
        attacks = dict.fromkeys((source, target) for _, source, target in found)
        return replace(self, arguments=arguments, attacks=attacks, plans={plan: self.plans[plan]})

    def framework(self, kind: str, audience: Audience | str = "") -> Framework:
        kinds = {"dung": self.dung, "vaf": self.value_based, "eaf": self.extended}
        if kind not in kinds:
            raise unknown("kind of framework", kind, kinds)
        return kinds[kind](audience)

    def value_based(self, audience: Audience | str = "") -> ValueFramework:
        """The value-based framework, less the attacks that fail for lack of trust."""
        arguments = self.arguments.values()
        return ValueFramework(
            self.arguments,
            [attack for attack in self.attacks if attack not in self.distrusted],
            {argument.name: argument.value for argument in arguments if argument.value},
            facts=[argument.name for argument in arguments if not argument.value],
            audience=self.scenario.audience(audience),
            notes={argument.name: argument.note for argument in arguments},
        )

    def dung(self, audience: Audience | str = "") -> Framework:
        """The Dung framework of the attacks that succeed for one audience."""
        return self.value_based(audience).for_audience()

    def extended(self, audience: Audience | str = "") -> ExtendedFramework:
        """The extended framework, where preferences and trust are arguments that attack attacks."""
        prefers = self.scenario.audience(audience).prefers
        notes = {argument.name: argument.note for argument in self.arguments.values()}
        meta = []
        for attack in self.attacks:
            low, high = (self.arguments[name].value for name in attack)
            if agents := self.distrusted.get(attack):
                name, note = "trust({},{})".format(*agents), "{} is trusted over {}".format(*agents)
            elif high and low and prefers(high, low):
                name, note = f"prefer({high},{low})", f"{high} matters more than {low}"
            else:
                continue
            notes[visible(name)] = note
            meta.append((visible(name), *attack))
        return ExtendedFramework(notes, self.attacks, meta, notes=notes)


def compile_arguments(
    scenario: Scenario, proposals: Mapping[str, Proposal], findings: Sequence[Finding], pool: Pool
) -> Compilation:
    """The arguments that proposals, findings and evidence make, with their attacks."""
    by_plan: dict[str, dict[int, Finding]] = {name: {} for name in proposals}
    for position, finding in enumerate(findings):
        by_plan[finding.plan][position] = finding
    compiler = _Compiler(scenario, pool)
    for name, proposal in proposals.items():
        compiler.add_plan(proposal, by_plan[name])
    return compiler.result


class _Compiler:
    def __init__(self, scenario: Scenario, pool: Pool) -> None:
        self.pool = pool
        self.result = Compilation(scenario)
        self.evidence: dict[Evidence, str] = {}
        self.uses: Counter[str] = Counter()

    def _add(
        self,
        role: str,
        about: list[str],
        value: str | None,
        note: str,
        source: Proposal | Finding | Evidence,
    ) -> str:
        name = stem = visible(f"{role}({','.join(about)})")
        while name in self.result.arguments:
            self.uses[stem] += 1
            name = f"{stem}#{self.uses[stem] + 1}"
        plan = None if isinstance(source, Evidence) else about[0]
        self.result.arguments[name] = CompiledArgument(name, role, plan, value, note, source)
        return name

    def _attack(self, source: str, target: str) -> None:
        self.result.attacks[source, target] = None

    def add_plan(self, proposal: Proposal, findings: Mapping[int, Finding]) -> None:
        name = proposal.name
        plan = self._add("plan", [name], GOAL, f"carry out {proposal.title}", proposal)
        self.result.plans[name] = plan
        benefits = {
            v: self._add("benefit", [name, v], v, f"{name} promotes {v}", proposal)
            for v in proposal.promotes
        }
        # Critics who find one harm share an argument, unless they are answered in different ways.
        harms: dict[tuple[str, frozenset[Evidence]], str] = {}
        for position, finding in findings.items():
            if finding.question.force is Force.HARM and (value := finding.point.value):
                if (key := (value, frozenset(finding.answers))) not in harms:
                    harms[key] = self._add("harm", [name, value], value, _note(finding), finding)
                    self._answer(finding, harms[key])
                    self._attack(harms[key], plan)
                    for benefit in (benefits[other] for other in benefits if other != value):
                        self._attack(benefit, harms[key])
                self.result.findings[position] = harms[key]
        for position, finding in findings.items():
            force, denied = finding.question.force, finding.point.value or ""
            if force is Force.OBJECTION or (force is Force.DENIAL and denied in benefits):
                about = [name, finding.by, finding.question.id]
                objection = self._add("objection", about, None, _note(finding), finding)
                self._answer(finding, objection)
                self._attack(objection, benefits[denied] if force is Force.DENIAL else plan)
                self.result.findings[position] = objection

    def _answer(self, finding: Finding, target: str) -> None:
        for answer in finding.answers:
            if answer not in self.evidence:
                self.evidence[answer] = self._add_answer(answer)
            self._attack(self.evidence[answer], target)

    def _add_answer(self, answer: Evidence) -> str:
        """Add an answer and the evidence against it, and return the answer's name.

        Each answer gets its own copy of the counter-evidence, so that no clash affects another.
        """

        def add(role: str, evidence: Evidence, *agents: str) -> str:
            note = f"{evidence.by} has evidence for {evidence.statement}"
            # What was said in no known form has only its words to go by.
            topic = evidence.statement if evidence.topic.kind == "statement" else evidence.topic
            return self._add(role, [*agents, str(topic)], None, note, evidence)

        name, above_answer = add("answer", answer, answer.by), self.pool.outranking(answer)
        for counter in self.pool.on(answer.topic):
            above_counter = self.pool.outranking(counter)
            if counter.view == answer.view or (above_answer and above_counter):
                continue
            rival = add("counter", counter, counter.by, answer.by)
            self._attack(name, rival)
            self._attack(rival, name)
            if above_answer:
                self.result.distrusted[name, rival] = above_answer, answer.by
            if above_counter:
                self.result.distrusted[rival, name] = above_counter, counter.by
        return name


def _note(finding: Finding) -> str:
    beliefs = "".join(f"; {agent} believes {belief}" for agent, belief in finding.beliefs.items())
    return f"{finding.by}: {finding.point.message}{beliefs}"
