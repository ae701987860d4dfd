"""A dialectical tree as words, JSON and a picture."""

from __future__ import annotations

from collections.abc import Iterator

from pdgp.render.drawing import drawn
from pdgp.render.pictures import Arrow, Box, Picture
from pdgp.support.wording import Lines, listed
from pdgp.tdelp.arguments import Argument
from pdgp.tdelp.language import complement, text
from pdgp.tdelp.warrant import Tree, Warrant

_MOST_STEPS = 8


def _conclusion(argument: Argument) -> str:
    return text(argument.literal, argument.time)


def _steps(argument: Argument) -> list[str]:
    """An argument's rules as text, the last first. A run of persistence is one step."""
    steps = []
    runs = sorted(argument.runs(), key=lambda run: (-run[1], run[0].literal != argument.literal))
    for origin, end in runs:
        if end > origin.time:
            steps.append(f"{text(origin.literal)} persists from {origin.time} to {end}")
        if origin.premises:
            steps.append(f"{_conclusion(origin)} -< {', '.join(map(_conclusion, origin.premises))}")
    return steps


def tree_json(tree: Tree) -> dict[str, object]:
    argument, proper, reason = tree.defeat
    return {
        "conclusion": _conclusion(argument),
        "base": sorted(text(*fact) for fact in argument.base),
        "rules": _steps(argument),
        "defeat": ("proper" if proper else "blocking") if reason else None,
        "reason": reason or None,
        "undefeated": tree.undefeated,
        "defeaters": list(map(tree_json, tree.children)),
        "complete": tree.complete,
    }


def tree_lines(tree: Tree, depth: int = 0) -> Iterator[str]:
    (argument, proper, reason), margin = tree.defeat, "  " * depth
    role = f"{'is defeated' if proper else 'is blocked'} by " if reason else ""
    mark = "undefeated" if tree.undefeated else "defeated"
    yield f"{margin}{role}{_conclusion(argument)} [{mark}]{f', as {reason}' if reason else ''}"
    steps = _steps(argument) or ["a fact"]
    yield from (f"{margin}  | {step}" for step in steps[:_MOST_STEPS])
    if len(steps) > _MOST_STEPS:
        yield f"{margin}  | and {len(steps) - _MOST_STEPS:,} more steps"
    for child in tree.children:
        yield from tree_lines(child, depth + 1)
    if not tree.complete:
        yield f"{margin}  has more defeaters, which do not change its mark"


def warrant_json(warrant: Warrant) -> dict[str, object]:
    trees = list(map(tree_json, warrant.trees))
    return {
        "literal": text(warrant.literal, warrant.time),
        "answer": warrant.answer,
        "tree": trees[0] if trees else None,
        "trees": trees,
    }


def warrant_text(warrant: Warrant) -> str:
    asked = text(warrant.literal, warrant.time)
    denial = text(complement(warrant.literal), warrant.time)
    lack = "is warranted" if warrant.trees else "has an argument"
    why = {
        "yes": f"{asked} is warranted",
        "no": f"{denial} is warranted",
        "undecided": f"neither {asked} nor its complement {lack}",
    }
    trees = (Lines.of(tree_lines(tree)) for tree in warrant.trees)
    return Lines.of([f"{warrant.answer}: {why[warrant.answer]}.", *trees], "\n\n")


def draw_warrant(warrant: Warrant, form: str = "svg") -> str:
    """A picture of dialectical trees, with the conclusion and the base of each argument."""
    boxes, arrows = list[Box](), list[Arrow]()
    queue: list[tuple[Tree, int | None]] = [(tree, None) for tree in warrant.trees]
    for number, (tree, parent) in enumerate(queue):
        argument, status = tree.defeat.by, "accepted" if tree.undefeated else "rejected"
        base = listed(sorted(text(*fact) for fact in argument.base))
        rules = "; ".join(_steps(argument)[:_MOST_STEPS])
        boxes.append(Box(_conclusion(argument), base, status, rules))
        if parent is not None:
            arrows.append(Arrow(number, parent))
        queue += ((child, number) for child in tree.children)
    return drawn(Picture(boxes, arrows), form)
