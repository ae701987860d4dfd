"""Trivial Graph Format: arguments, a line with `#`, then attacks. Either may have a label."""

from __future__ import annotations

from collections.abc import Iterator

from pdgp.abstract import Framework, Numbered
from pdgp.support.errors import InputError
from pdgp.support.files import Source


def parse(source: Source) -> Framework:
    lines = enumerate(source.text.split("\n"), 1)
    notes: dict[str, str] = {}
    for number, line in lines:
        match line.split(maxsplit=1):
            case ["#"]:
                break
            case [name, *label]:
                note = "".join(label).strip()
                if name == "#" or notes.setdefault(name, note) != note:
                    hint = "list each argument once, then a line with # alone, then the attacks"
                    raise InputError("this is not a new argument", hint, source.line(number))
    else:
        hint = "put a line with # alone between the arguments and the attacks"
        raise InputError("the line with # is missing", hint, source.place(len(source.text)))
    attacks = []
    for number, line in lines:
        words = line.split(maxsplit=2)
        if len(words) == 1:
            hint = "write the attacker, a space, and the target"
            raise InputError("this line is not an attack", hint, source.line(number))
        if words:
            attacks.append((words[0], words[1]))
    return Framework(notes, attacks, notes=notes)


def render(framework: Framework) -> Iterator[str]:
    """If any name has spaces, the arguments are numbered and their names become labels."""
    names = list(framework.arguments)
    labels = [framework.notes.get(name, "") for name in names]
    if any(name.split() != [name] or name == "#" for name in names):
        names, labels = list(Numbered(len(names))), names
    for name, label in zip(names, labels, strict=True):
        yield " ".join([name, *label.split()]) + "\n"
    yield "#\n"
    yield from (f"{names[source]} {names[target]}\n" for source, target in framework.graph)
