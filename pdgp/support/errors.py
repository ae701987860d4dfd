"""What pdgp raises, and the source positions that its errors point to."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pdgp.support.wording import Lines

_EXCERPT_WIDTH = 100
_CAUSE_END = 300
_MOST_LISTED = 12


class Place(NamedTuple):
    """A position in a file. Lines and columns count from 1; 0 means unknown."""

    file: str
    line: int = 0
    column: int = 0
    text: str = ""

    def __str__(self) -> str:
        return ":".join(str(part) for part in self[:3] if part)

    def excerpt(self) -> list[str]:
        """The line, cut to the part around the column, with a caret under that column."""
        start = max(0, self.column - _EXCERPT_WIDTH // 2) if len(self.text) > _EXCERPT_WIDTH else 0
        window = self.text[start : start + _EXCERPT_WIDTH]
        shown = "".join(char if char.isprintable() else " " for char in window).rstrip()
        if not shown:
            return []
        return [shown, " " * (self.column - start - 1) + "^"] if self.column else [shown]


class PdgpError(Exception):
    """The base of every error that pdgp raises on purpose."""


class InputError(PdgpError, ValueError):
    """Input that cannot be used: what is wrong, what would be accepted, and where.

    Code that does not know the file gives `about`, the names at fault, for a reader to locate.
    """

    def __init__(
        self, cause: str, hint: str = "", place: Place | None = None, about: Sequence[str] = ()
    ) -> None:
        if len(cause) > 2 * _CAUSE_END:  # It may quote a name of any length.
            cause = f"{cause[: _CAUSE_END - 3]}...{cause[-_CAUSE_END:]}"
        super().__init__(cause, hint, place, about)
        self.cause = cause
        self.hint = hint
        self.place = place
        self.about = about

    def at(self, place: Place) -> InputError:
        """This error, located at `place` unless it already knows its own."""
        return InputError(self.cause, self.hint, self.place or place, self.about)

    def __str__(self) -> str:
        where = f"{self.place}: " if self.place else ""
        details = [*(self.place.excerpt() if self.place else ()), self.hint]
        return Lines.of([f"{where}error: {self.cause}", *filter(None, details)], "\n  ")


class TimeLimitError(PdgpError, TimeoutError):
    """The time limit came before the answer. It never means "no"."""

    def __init__(self, cause: str = "the time limit was reached before an answer") -> None:
        super().__init__(cause)


class Notice(UserWarning):
    """Something in the input was set aside, and the user should know what."""


def unknown(noun: str, name: str, known: Iterable[str], place: Place | None = None) -> InputError:
    """The error for a name that is not among `known`, with the nearest one or a list.

    >>> print(unknown("value", "sped", ["safety", "speed"]))
    error: unknown value 'sped'
      did you mean 'speed'?
    """
    from difflib import get_close_matches
    from itertools import islice

    names = list(islice(known, 10_000))
    folded = {candidate.casefold(): candidate for candidate in names}
    if near := get_close_matches(name.casefold()[:200], folded, n=1):
        hint = f"did you mean {folded[near[0]]!r}?"
    elif names:
        more = ", ..." if len(names) > _MOST_LISTED else ""
        hint = f"expected one of: {', '.join(names[:_MOST_LISTED])}{more}"
    else:
        hint = "none is declared"
    return InputError(f"unknown {noun} {name!r}", hint, place, [name])
