"""Seeded random scenarios: a convoy crosses a map on which the agents do not quite agree."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pdgp.abstract.audience import check_value_count
from pdgp.scenario.model import Scenario
from pdgp.scenario.reader import read_scenario
from pdgp.support.errors import InputError
from pdgp.support.files import Location, create_texts

_WIDTH = 3
_MOST_STEPS = 10_000_000
_DOMAIN = """\
(define (domain convoy)
  (:requirements :typing :durative-actions)
  (:types place risk)
  (:predicates (in ?p - place) (road ?from ?to - place) (rested ?p - place)
               (exposed ?p - place ?r - risk))
  (:durative-action drive
    :parameters (?from ?to - place)
    :duration (= ?duration 2)
    :condition (and (at start (in ?from)) (at start (road ?from ?to)))
    :effect (and (at start (not (in ?from))) (at end (in ?to))))
  (:durative-action rest
    :parameters (?p - place)
    :duration (= ?duration 1)
    :condition (over all (in ?p))
    :effect (at end (rested ?p))))
"""


class Recipe(NamedTuple):
    """The shape of a generated scenario.

    `conflict` is the share of facts on which agents differ; `evidence`, the share of its
    beliefs on those that each can back. `steps` gives the least and the most in a plan.
    """

    agents: int = 2
    plans: int = 12
    steps: tuple[int, int] = (10, 30)
    values: int = 4
    conflict: float = 0.15
    evidence: float = 0.6
    seed: int = 0

    def write(self, location: Location) -> Path:
        """Write the scenario and its PDDL into a folder, or beside a `.toml` path."""
        path = Path(location)
        path = path if path.suffix == ".toml" else path / "scenario.toml"
        create_texts({path.with_name(name): text for name, text in _Map(self, path.stem).files()})
        return path

    def scenario(self) -> Scenario:
        with TemporaryDirectory() as folder:
            return read_scenario(self.write(folder))


class _Map:
    """A random map: stages of three places, each with a road to every place of the next stage.

    Each value is put at risk at one place.
    """

    def __init__(self, recipe: Recipe, stem: str) -> None:
        least, most = recipe.steps
        if min(recipe.agents, recipe.plans, least, recipe.values) < 1 or most < least:
            raise InputError("agents, plans, steps and values must each be 1 or more")
        if not (0 <= recipe.conflict <= 1 and 0 <= recipe.evidence <= 1):
            raise InputError("conflict and evidence are shares", "give numbers from 0 to 1")
        if (recipe.plans + recipe.agents * _WIDTH**2) * most > _MOST_STEPS:
            hint = f"the limit is {_MOST_STEPS:,} steps and beliefs"
            raise InputError("that scenario would be too large", hint)
        check_value_count(recipe.values)
        self.recipe, self.stem, self.random = recipe, stem, Random(repr(recipe))
        self.agents = [f"A{n + 1}" for n in range(recipe.agents)]
        self.values = [f"v{n + 1}" for n in range(recipe.values)]
        middle = ([f"p{stage}-{n}" for n in range(_WIDTH)] for stage in range(1, least))
        self.stages = [["start"], *middle, ["end"]]
        legs = pairwise(self.stages)
        roads = [f"(road {a} {b})" for here, there in legs for a in here for b in there]
        risks = [
            f"(exposed {self.random.choice(self.random.choice(self.stages[1:]))} {value})"
            for value in self.values
        ]
        self.facts = [*roads, *risks]
        disputes = round(recipe.conflict * len(self.facts)) if recipe.agents > 1 else 0
        self.doubters = {
            fact: self.random.sample(self.agents, self.random.randint(1, recipe.agents - 1))
            for fact in self.random.sample(self.facts, disputes)
        }

    def files(self) -> Iterator[tuple[str, str]]:
        places = " ".join(place for stage in self.stages for place in stage)
        objects = f"{places} - place {' '.join(self.values)} - risk"
        facts = "\n    ".join(["(in start)", *self.facts])
        yield f"{self.stem}.toml", "\n".join(self._lines()) + "\n"
        yield f"{self.stem}-domain.pddl", _DOMAIN
        yield (
            f"{self.stem}-problem.pddl",
            "(define (problem crossing) (:domain convoy)\n  (:objects "
            f"{objects})\n  (:init\n    {facts})\n  (:goal (in end)))\n",
        )

    def _order(self, names: list[str]) -> str:
        return json.dumps(" > ".join(self.random.sample(names, len(names))))

    def _lines(self) -> Iterator[str]:
        yield f"# Generated: {self.recipe}"
        for key in ("domain", "problem"):
            yield f"{key} = {json.dumps(f'{self.stem}-{key}.pddl')}"
        yield f"trust = {self._order(self.agents)}"
        for value in self.values:
            yield f'\n[values.{value}.steps."(drive ?from ?to)"]\ndemoted = "(exposed ?to {value})"'
        for agent in self.agents:
            views = [
                f"(not {fact})" if agent in doubters else fact
                for fact, doubters in self.doubters.items()
            ]
            backed = [view for view in views if self.random.random() < self.recipe.evidence]
            yield f"\n[agents.{agent}]\nprefers = {self._order(self.values)}"
            yield f"believes = {json.dumps([view for view in views if view.startswith('(not')])}"
            yield f"evidence = {json.dumps(backed)}"
        for number in range(self.recipe.plans):
            by = self.agents[number % len(self.agents)]
            promotes = [value for value in self.values if self.random.random() < 0.5]
            yield f'\n[plans.P{number + 1}]\nby = "{by}"\npromotes = {json.dumps(promotes)}'
            yield f'steps = """\n{"".join(self._steps(by))}"""'

    def _steps(self, agent: str) -> Iterator[str]:
        """A route over roads that the agent believes in, wherever it has one, with some rests."""
        least, most = self.recipe.steps
        length = self.random.randint(least, most)
        rests = [self.random.randrange(least) for _ in range(length - least)]
        clock, here = 0, "start"
        for number, stage in enumerate(self.stages[1:]):
            for _ in range(rests.count(number)):
                yield f"{clock}: (rest {here}) [1]\n"
                clock += 1
            open_to = [p for p in stage if agent not in self.doubters.get(f"(road {here} {p})", ())]
            there = self.random.choice(open_to or stage)
            yield f"{clock}: (drive {here} {there}) [2]\n"
            clock, here = clock + 2, there
