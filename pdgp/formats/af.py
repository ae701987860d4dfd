"""The ICCMA 2023 format: `p af N`, then one attack a line between the numbers 1 to N."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from pdgp.abstract import Framework, Graph, Ints, Numbered
from pdgp.support.errors import InputError
from pdgp.support.files import Source

_SKIP = r"(?:\s+|#.*)*+"
_HEADER = re.compile(_SKIP + r"(p[ \t]+af[ \t]+([0-9]{1,18})[ \t]*(?:#.*)?$)?", re.I | re.M)
_LINES = re.compile(
    r"(?:[ \t\xa0]*(?:[0-9]{1,18}[ \t\xa0]+[0-9]{1,18}[ \t\xa0]*)?(?:#.*)?(?:\n|\Z))*+"
)
_BLOCK = re.compile(r"(?s:.{1,100000}).*")  # Whole lines, few enough to stay in the cache.


def parse(source: Source) -> Framework:
    header = _HEADER.match(source.text)
    assert header
    if not header[1]:
        hint = "the first line must be 'p af N', where N is the number of arguments"
        raise InputError("expected the header", hint, source.place(header.end()))
    try:
        names = Numbered(int(header[2]))
    except InputError as error:
        raise error.at(source.place(header.start(2))) from None
    blocks = [_numbers(block[0]) for block in _BLOCK.finditer(source.text, header.end())]
    if len(sound := [block for block in blocks if block is not None]) < len(blocks):
        good = _LINES.match(source.text, header.end())
        assert good
        hint = "write two numbers, attacker then target, as in '1 2'"
        raise InputError("this line is not an attack", hint, source.place(good.end()))
    ends = np.concatenate([np.empty(0, np.int64), *sound])
    if ends.size and not 1 <= ends.min() <= ends.max() <= len(names):
        number = ends[(ends < 1) | (ends > len(names))][0]
        stray = re.compile(rf"^[^#\n]*?\b(0*{number})\b", re.M).search(source.text, header.end())
        place = source.place(stray.start(1) if stray else header.start(2))
        hint = f"the header allows 1 to {len(names)}"
        raise InputError(f"there is no argument {number}", hint, place)
    return Framework(names, Graph.of_pairs(len(names), ends - 1))


def _numbers(block: str) -> Ints | None:
    """The numbers in some lines, or None unless every line that is not blank has exactly two.

    It works on arrays of bytes, as a file may have millions of lines.
    """
    code = re.sub("#.*", "", block) if "#" in block else block
    data = f"\n{code}\n".replace("\xa0", " ").encode()
    if data.translate(None, b"0123456789 \t\n"):
        return None
    chars = np.frombuffer(data, np.uint8)
    is_digit, is_break = chars >= ord("0"), chars == ord("\n")
    opens = is_digit[1:] & ~is_digit[:-1]
    if not opens.any():
        return np.empty(0, np.int64)
    # Of the numbers and line breaks in order, each number has just one other as a neighbour.
    is_number = np.append(False, opens.compress(opens | is_break[1:]))
    if (is_number[1:-1] & (is_number[:-2] == is_number[2:])).any():
        return None
    numbers: Ints = np.fromstring(data, np.int64, sep=" ")
    return numbers if numbers.max() < 10**18 else None


def render(framework: Framework) -> Iterator[str]:
    """Arguments are numbered in order; any other names they had are kept as comments."""
    yield f"p af {len(framework.arguments)}\n"
    if not isinstance(framework.arguments, Numbered):
        for number, name in enumerate(framework.arguments, 1):
            if name != str(number):
                yield f"# {number} is {name!r}\n"
    graph = framework.graph
    ends = np.column_stack([graph.sources, graph.targets]).ravel() + 1
    yield "%d %d\n" * len(graph) % tuple(ends.tolist())
