"""Reading scenario files. `docs/scenarios.md` describes the format."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path

from pdgp.abstract import Audience
from pdgp.abstract.audience import check_value_count
from pdgp.planning.pddl.domains import parse_domain, read_domain
from pdgp.planning.pddl.formulas import Comparison, Formula, Number, violations_of
from pdgp.planning.pddl.plan_files import parse_plan, read_plan
from pdgp.planning.pddl.plans import Plan
from pdgp.planning.pddl.problems import Fact, FragmentReader, parse_problem, with_facts
from pdgp.planning.pddl.tasks import Domain, Task, TimedLiteral
from pdgp.scenario.beliefs import ACTION_PARTS, Backing, Topic
from pdgp.scenario.model import GOAL, Agent, Candidate, Effects, Scale, Scenario, ValueRule
from pdgp.support.errors import InputError, Place, unknown
from pdgp.support.file_kinds import Kind, expecting
from pdgp.support.files import Location, Source, note_input, read_source, resolve
from pdgp.support.numbers import Time, quantity_of
from pdgp.support.toml_reader import TomlTable

FORMAT = 1

_BACKED = re.compile(
    r"(?:(definition|duration|conditions|effects)\s+of|(action|object))\s+([\w-]+)"
)
_EFFECTS = re.compile(r"effects\s+of\s+(.+)", re.IGNORECASE)
_PDDL = re.compile(r"\(\s*define\s*\(", re.IGNORECASE)
_EVIDENCE_HINT = (
    'expected a fact such as "(link a b)", "*", "effects of PLAN", or '
    '"duration|conditions|effects of ACTION", "action NAME", "object NAME"'
)


GivenScenario = Scenario | Location
"""A scenario, or where to read one."""


def as_scenario(given: GivenScenario) -> Scenario:
    return given if isinstance(given, Scenario) else read_scenario(given)


def read_scenario(location: Location) -> Scenario:
    """Read a scenario, with the PDDL and plans that it names relative to itself."""
    with expecting(Kind.SCENARIO, location):
        return parse_scenario(read_source(location), resolve(location).parent)


def parse_scenario(source: Source | str, folder: Location = ".") -> Scenario:
    """A scenario from text. The files that it names are looked for in `folder`."""
    return scenario_in(TomlTable.parse(Source.of(source)), folder)


def scenario_in(top: TomlTable, folder: Location) -> Scenario:
    """A scenario from parsed TOML. The files that it names are looked for in `folder`."""
    return _ScenarioReader(top, Path(folder)).scenario()


class _ScenarioReader:
    def __init__(self, top: TomlTable, folder: Path) -> None:
        self.top = top
        self.folder = folder
        # Agents who name the same files share one task, in which a plan is then run once.
        self.domain_at = cache(self._domain)
        self.task_at = cache(lambda domain, problem: parse_problem(self._pddl(problem), domain))
        self.adjusted = cache(with_facts)
        self.words = FragmentReader([])
        self.has_pddl = False
        self.scales: dict[str, Scale] = {}

    def scenario(self) -> Scenario:
        top = self.top
        if (version := top.get("format", int, FORMAT)) != FORMAT:
            hint = f"this version of pdgp reads format {FORMAT}"
            raise InputError(f"the scenario is in format {version}", hint, top.place("format"))
        top.allow(
            "format",
            "title",
            "domain",
            "problem",
            "trust",
            "deadline",
            "values",
            "norms",
            "performers",
            "agents",
            "plans",
        )
        if not (tables := top.tables("agents")):
            hint = "add a section [agents.NAME]"
            raise InputError("the scenario has no agents", hint, top.place("agents"))
        for name in (*top.texts("domain"), top.get("problem", str, "")):
            note_input(self._path(name))  # Even one that every agent replaces with its own.
        # The tasks come first: rules, norms and evidence are read in their joint vocabulary.
        tasks = {name: self._task(table) for name, table in tables.items()}
        self.has_pddl = any(tasks.values())
        self.words = FragmentReader(task for task in tasks.values() if task)
        values = {name: self._rules(table) for name, table in top.tables("values").items()}
        with top.about("values", GOAL):
            check_value_count(len(values))
            if GOAL in values:
                raise InputError(f"the value {GOAL!r} is reserved", "every order has it already")
        norms = top.table("norms")
        scales = {name: self._scale(table) for name, table in top.tables("values").items()}
        self.scales = {name: scale for name, scale in scales.items() if scale}
        plans = {name: self._candidate(name, table) for name, table in top.tables("plans").items()}
        agents = {n: self._agent(n, table, tasks[n], plans) for n, table in tables.items()}
        scenario = Scenario(
            values,
            agents,
            plans,
            self._order(top, "trust", "agent", list(agents)),
            {name: rule for name in norms if (rule := self._formula(norms, name))},
            self._performers(agents),
            top.get("title", str, ""),
            self.scales,
        )
        self._check_amounts(scenario)
        return scenario

    def _pddl(self, given: str) -> Source:
        """The PDDL that a key gives: written out in the scenario, or in the file that it names."""
        return (
            Source.of_text(given, "")
            if _PDDL.search(given)
            else read_source(self._path(given), strict=False)
        )

    def _domain(self, given: str, *base: Domain) -> Domain:
        if _PDDL.search(given):
            return parse_domain(self._pddl(given), *base)
        return read_domain(self._path(given), *base)

    def _path(self, name: str) -> Path:
        return self.folder / name.replace("\\", "/").replace("\0", "")

    def _task(self, agent: TomlTable) -> Task | None:
        agent.allow(
            "prefers",
            "domain",
            "problem",
            "believes",
            "evidence",
            "recognises",
            "norms",
            "deadline",
            "may_propose",
            "expects",
        )
        of_domain = agent if "domain" in agent else self.top
        of_problem = agent if "problem" in agent else self.top
        if "domain" not in of_domain and "problem" not in of_problem:
            return None
        of_domain.require("domain", 'domain = "domain.pddl"')
        of_problem.require("problem", 'problem = "problem.pddl"')
        with of_domain.about("domain"):
            first, *additions = of_domain.texts("domain") or [""]
            domain = self.domain_at(first)
            for addition in additions:
                domain = self.domain_at(addition, domain)
        with of_problem.about("problem"):
            task: Task = self.task_at(domain, of_problem.get("problem", str, ""))
        with agent.about("believes"):
            words = FragmentReader([task])
            facts = tuple(words.fact(text, ground=True) for text in agent.texts("believes"))
        return self.adjusted(task, facts) if facts else task

    def _need_pddl(self, table: TomlTable, key: str) -> None:
        if key in table and not self.has_pddl:
            hint = 'add domain = "..." and problem = "..." at the top'
            raise InputError(f"{key} needs PDDL, and the scenario has none", hint, table.place(key))

    def _formula(self, table: TomlTable, key: str, step: tuple[str, ...] = ()) -> Formula | None:
        self._need_pddl(table, key)
        with table.about(key):
            variables = [term for term in step if term[0] == "?"]
            return self.words.rule(table.get(key, str, ""), variables) if key in table else None

    def _rules(self, value: TomlTable) -> tuple[ValueRule, ...]:
        value.allow("promoted", "demoted", "steps", "preference", "measure", "better", "round_to")
        self._need_pddl(value, "steps")
        rules = [ValueRule(self._formula(value, "promoted"), self._formula(value, "demoted"))]
        if "preference" in value:
            rules = [self._tied_to_preference(value)]
        for pattern, table in value.tables("steps").items():
            table.allow("promoted", "demoted")
            with table.about():
                step = self.words.step(pattern)
            promoted, demoted = (self._formula(table, key, step) for key in ("promoted", "demoted"))
            rules.append(ValueRule(promoted, demoted, step))
        return tuple(rule for rule in rules if rule.promoted or rule.demoted)

    def _tied_to_preference(self, value: TomlTable) -> ValueRule:
        """A plan promotes the value if it never violates the preference, or else demotes it."""
        self._need_pddl(value, "preference")
        name, place = value.get("preference", str, "").strip().lower(), value.place("preference")
        if "promoted" in value or "demoted" in value:
            hint = f"drop preference, and use (is-violated {name}) in the rules"
            raise InputError("this value has both a preference and rules", hint, place)
        if name not in self.words.preferences:
            raise unknown("preference", name, sorted(self.words.preferences), place)
        count = violations_of(name)
        return ValueRule(Comparison("=", count, Number(0)), Comparison(">", count, Number(0)))

    def _scale(self, value: TomlTable) -> Scale | None:
        if not any(key in value for key in ("better", "measure", "round_to")):
            return None
        value.require("better", 'better = "lower" or better = "higher"')
        if (better := value.get("better", str, "").strip().lower()) not in ("lower", "higher"):
            hint = 'write "lower" or "higher"'
            raise InputError(f"better cannot be {better!r}", hint, value.place("better"))
        if (round_to := value.number("round_to")) == 0:
            raise InputError("round_to cannot be 0", "leave it out", value.place("round_to"))
        self._need_pddl(value, "measure")
        with value.about("measure"):
            text = value.get("measure", str, "")
            measure = self.words.expression(text) if "measure" in value else None
        return Scale(better == "lower", measure, quantity_of(round_to) if round_to else None)

    @staticmethod
    def _order(table: TomlTable, key: str, noun: str, known: list[str]) -> Audience:
        with table.about(key):
            order = Audience.parse(table.get(key, str, ""))
            for name in order.values:
                if name not in known:
                    raise unknown(noun, name, known)
        return order

    def _agent(
        self, name: str, table: TomlTable, task: Task | None, plans: Mapping[str, Candidate]
    ) -> Agent:
        if self.has_pddl and task is None:
            table.require("domain", "a domain and a problem, as the other agents have")
        for key in ("believes", "deadline"):
            self._need_pddl(table, key)
        self._need_pddl(self.top, "deadline")
        values, norms = list(self.top.table("values")), list(self.top.table("norms"))
        with table.about("evidence"):
            evidence = self._backing(name, table.texts("evidence"), task, plans)
        expects = {}
        for plan, its in table.tables("expects").items():
            if plan not in plans:
                raise unknown("plan", plan, plans, its.place())
            its.allow("promotes", "demotes", "amounts")
            expects[plan] = self._effects(plan, its, plans[plan].effects)
        prefers = self._order(table, "prefers", "value", [*values, GOAL])
        recognises = table.names("recognises", "value", values) if "recognises" in table else values
        return Agent(
            name,
            prefers,
            frozenset(recognises),
            task,
            evidence,
            frozenset(table.names("norms", "norm", norms) if "norms" in table else norms),
            (table if "deadline" in table else self.top).number("deadline"),
            table.get("may_propose", bool, True),
            expects,
        )

    def _backing(
        self, agent: str, texts: list[str], task: Task | None, plans: Collection[str]
    ) -> Backing:
        """The beliefs that the lines of an agent's `evidence` refer to."""
        topics: set[Topic] = set()
        patterns: list[Fact] = []
        for text in filter(lambda text: text.strip() != "*", texts):
            here, effects = Place("", 1, 1, text), _EFFECTS.fullmatch(text.strip())
            if effects and effects[1] in plans:
                topics.add(Topic("plan", (effects[1],)))
                if effects[1].lower() in self.words.actions:  # A plan may share an action's name.
                    topics.add(Topic("effects", (effects[1].lower(),)))
            elif effects and effects[1].lower() not in self.words.actions:
                noun = "plan or action" if task else "plan"
                raise unknown(noun, effects[1], [*plans, *self.words.actions], here)
            elif task is None:
                hint = 'without PDDL, write "effects of PLAN" or "*"'
                raise InputError(f"the evidence {text!r} needs PDDL", hint, here)
            elif found := _BACKED.fullmatch(text.strip().lower()):
                part, noun, name = found.groups()
                known = self.words.objects if noun == "object" else self.words.actions
                if name not in known:
                    raise unknown(noun or "action", name, known, here)
                kinds = ACTION_PARTS if noun == "action" else [part or noun]
                topics.update(Topic(kind, (name,)) for kind in kinds)
            elif not text.lstrip().startswith("("):
                raise InputError(f"cannot read the evidence {text!r}", _EVIDENCE_HINT, here)
            elif "?" in "".join((fact := self.words.fact(text, bare_fluents=True)).atom):
                patterns.append(fact)
            elif _believes(task, fact):
                topics.add(Topic("fact", fact.atom))
            else:
                cause = f"{agent} has evidence for {text}, but does not believe it"
                raise InputError(cause, f"{agent} believes {task.statement(fact.atom)}", here)
        everything = any(text.strip() == "*" for text in texts)
        return Backing(frozenset(topics), tuple(patterns), everything)

    def _candidate(self, name: str, table: TomlTable) -> Candidate:
        table.allow("by", "label", "file", "steps", "promotes", "demotes", "amounts")
        by, agents = table.get("by", str, ""), self.top.table("agents")
        if "by" in table and by not in agents:
            raise unknown("agent", by, agents, table.place("by"))
        promotes, demotes, amounts = self._effects(name, table, Effects())
        label = table.get("label", str, "")
        return Candidate(name, by, self._plan(table), promotes, demotes, label, amounts)

    def _effects(self, plan: str, table: TomlTable, declared: Effects) -> Effects:
        """The effects that a table gives a plan. Any that it leaves out come from `declared`."""
        values = list(self.top.table("values"))
        promotes, demotes = (table.names(key, "value", values) for key in ("promotes", "demotes"))
        if both := [value for value in promotes if value in demotes]:
            cause = f"{plan} both promotes and demotes {both[0]}"
            raise InputError(cause, "keep one", table.place("demotes"))
        if "promotes" not in table:
            promotes = tuple(value for value in declared.promotes if value not in demotes)
        if "demotes" not in table:
            demotes = tuple(value for value in declared.demotes if value not in promotes)
        amounts, given = dict(declared.amounts), table.table("amounts")
        for value in given:
            if value not in values:
                raise unknown("value", value, values, given.place(value))
            if value not in self.scales:
                hint = f'add better = "lower" or "higher" to {value} in [values]'
                raise InputError(f"{value} has no amounts", hint, given.place(value))
            if self.scales[value].measure:
                hint = "drop this amount, or the value's measure"
                raise InputError(f"{value} is measured, not declared", hint, given.place(value))
            amounts[value] = quantity_of(given.number(value, signed=True) or Time(0))
        return Effects(promotes, demotes, amounts)

    def _check_amounts(self, scenario: Scenario) -> None:
        declared = [value for value, scale in self.scales.items() if scale.measure is None]
        for agent in scenario.agents if declared else ():
            for plan, effects in scenario.informed(agent).expects.items():
                if missing := [value for value in declared if value not in effects.amounts]:
                    hint = (
                        f"add {missing[0]} to its amounts = {{ ... }}, or give the value a measure"
                    )
                    place = self.top.place("plans", plan, "amounts")
                    raise InputError(f"{plan} has no amount for {missing[0]}", hint, place)

    def _plan(self, table: TomlTable) -> Plan | None:
        self._need_pddl(table, key := "steps" if "steps" in table else "file")
        if not self.has_pddl:
            return None
        table.require(key, 'file = "NAME.plan", or steps = """..."""')
        with table.about(key):
            if key == "file":
                return read_plan(self._path(table.get("file", str, "")))
            if "file" in table:
                raise InputError("the plan has both a file and steps", "keep one of the two")
            return parse_plan(Source.of_text("\n".join(table.texts("steps")), ""))

    def _performers(self, agents: dict[str, Agent]) -> dict[str, str | int]:
        self._need_pddl(self.top, "performers")
        table, found = self.top.table("performers"), dict[str, str | int]()
        for pattern in table:
            with table.about(pattern):
                step, who = self.words.step(pattern), table.get(pattern, str, "")
                omitted = self.words.actions[step[0]][len(step) - 1 :]
                terms = [*step[1:], *(name for name, _ in omitted)]
                if who not in agents and who.lower() not in terms:
                    raise unknown("agent or parameter", who, [*agents, *terms])
                found[step[0]] = who if who in agents else terms.index(who.lower()) + 1
        return found


def _believes(task: Task, fact: Fact) -> bool:
    timed = [change for change in task.timed if change.literal.atom == fact.atom]
    if fact.time is not None:
        return TimedLiteral.of(fact.time, fact.atom, fact.value) in timed
    names_a_fluent = fact.value is True and fact.atom[0] in task.domain.functions
    return names_a_fluent or bool(timed) or task.initial.get(fact.atom) == fact.value
