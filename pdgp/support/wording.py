"""Small pieces of English."""

from __future__ import annotations

import re
from collections.abc import Iterable


def listed(items: Iterable[str], word: str = "and", most: int = 6) -> str:
    """Join items as English does, cutting a long list short after `most` of them.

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


_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
"""Control characters, line breaks, and the marks that reverse the direction of text."""


def visible(text: str, keep: str = "") -> str:
    r"""Text in which a terminal will obey nothing. Characters in `keep` are left as they are.

    >>> print(visible("a\x1b[2J\nb"))
    a\u001b[2J\nb
    """

    def escaped(found: re.Match[str]) -> str:
        char = found[0]
        return char if char in keep else "\\n" if char == "\n" else f"\\u{ord(char):04x}"

    return _UNSEEN.sub(escaped, text)


def unescaped(text: str) -> str:
    """The inverse of `visible`. Before any other character, a backslash is dropped."""

    def meant(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else escape[2].replace("n", "\n")

    return re.sub(r"\\(?:u([0-9a-f]{4})|(.))", meant, text)


class Lines(str):
    """Text whose line breaks are all pdgp's own, so that no user's name can forge a line."""

    @classmethod
    def of(cls, parts: Iterable[str], between: str = "\n") -> Lines:
        """Join parts, escaping the control characters in each that is not already `Lines`."""
        return cls(
            between.join(each if isinstance(each, Lines) else visible(each) for each in parts)
        )
