"""How a command fails: its message, its JSON and its exit status."""

from __future__ import annotations

import sys
from contextlib import suppress
from types import SimpleNamespace

from pdgp.support.errors import InputError, PdgpError, Place, TimeLimitError
from pdgp.support.wording import Lines, visible

NEGATIVE, BAD_INPUT, TIMED_OUT, BROKEN = 1, 2, 3, 4

wanted = SimpleNamespace(json=False)
"""Whether standard output is owed a JSON document, should the command fail."""


def to_json(document: object) -> Lines:
    import json

    # JSON leaves some control characters bare. Its escapes are the ones that `visible` writes.
    return Lines(visible(json.dumps(document, ensure_ascii=False)))


def complain(text: str) -> None:
    with suppress(OSError):
        print(text, file=sys.stderr, flush=True)


def report(error: Exception) -> int:
    """Say what went wrong, and give the exit status."""
    error = _in_users_terms(error)
    if isinstance(error, TimeLimitError):
        status, kind, text = TIMED_OUT, "timeout", f"timeout: {error}"
    elif isinstance(error, PdgpError):
        status, kind, text = BAD_INPUT, "input", str(error)
    else:
        from traceback import format_exception

        trace = "".join(format_exception(error))
        status, kind, text = BROKEN, "bug", f"{trace}error: this is a bug in pdgp or in a plugin"
    complain(visible(text, keep="\n"))
    report_as_json(kind, error)
    return status


def report_as_json(kind: str, error: Exception) -> None:
    """Print an error as JSON on standard output, if `--json` was given."""
    located = error if isinstance(error, InputError) else InputError(str(error))
    file, line, column, _ = located.place or Place("")
    where = {"file": file or None, "line": line or None, "column": column or None}
    document = {"kind": kind, "message": located.cause, "hint": located.hint, **where}
    with suppress(OSError):
        print(f"{to_json({'error': document})}\n" if wanted.json else "", end="", flush=True)


def _in_users_terms(error: Exception) -> Exception:
    """Turn a failure of the system into an `InputError`.

    Any read, write or allocation can fail, so these are caught here and not at each.
    """
    if isinstance(error, PdgpError):
        return error
    if isinstance(error, MemoryError):
        return InputError("this needs more memory than there is")
    if isinstance(error, OverflowError):
        return InputError(f"a number is too large to work with: {error}")
    if isinstance(error, OSError):
        if error.filename:
            place = Place(str(error.filename))
            return InputError(f"cannot use the file: {error.strerror}", "", place)
        return InputError(f"cannot read or write: {error.strerror or error}")
    return error
