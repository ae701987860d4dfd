"""Small pieces of English."""

from __future__ import annotations

from collections.abc import Iterable


def listed(items: Iterable[str], word: str = "and", most: int = 6) -> str:
    """
    >>> listed("abc"), listed("ab", "or"), listed("abcde", most=3)
    ('a, b and c', 'a or b', 'a, b, c and 2 more')
    """
    names = list(items)
    if len(names) > most + 1:
        names[most:] = [f"{len(names) - most} more"]
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def possessive(name: str) -> str:
    return f"{name}'" if name.endswith("s") else f"{name}'s"
