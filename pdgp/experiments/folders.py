"""A folder of results, in which an experiment replaces only what it wrote there itself."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from pdgp.support.errors import InputError, Place
from pdgp.support.files import Location, check_output, make_folder, write_text

JOURNAL = "journal.jsonl"
_LEDGER = ".pdgp-written"
_BEGINNINGS = ("agents,conflict,evidence,seed,", "solver,instance,family,", "PAR2 seconds", "<svg")


class ResultsFolder:
    """Writes an experiment's files, and refuses to replace one that pdgp did not write.

    Make one before the work begins, so that a clash of names is found at once.
    """

    def __init__(self, location: Location, names: Iterable[str]) -> None:
        self._path = Path(location)
        self._check(names)

    def _digests(self) -> list[str]:
        ledger = self._path / _LEDGER
        return ledger.read_text("utf-8", "replace").split() if ledger.is_file() else []

    def _check(self, names: Iterable[str]) -> None:
        digests = self._digests()
        # A folder from before there was a ledger has only its journal to show whose it is.
        unledgered = not digests and (self._path / JOURNAL).is_file()
        for path in (self._path / name for name in names):
            check_output(path)
            content = path.read_bytes() if path.is_file() else None
            if content is None or _digest(path.name, content) in digests:
                continue
            if not (unledgered and content.decode(errors="replace").startswith(_BEGINNINGS)):
                cause = "this would be replaced, but pdgp did not write it, or it has been changed"
                raise InputError(cause, "move it, or choose another folder", Place(str(path)))

    def write(self, texts: Mapping[str, str]) -> None:
        self._check(texts)
        make_folder(self._path)
        # The ledger comes first and keeps older entries, so a kill in between disowns nothing.
        paths = (self._path / name for name in texts)
        old = [_digest(path.name, path.read_bytes()) for path in paths if path.is_file()]
        new = [_digest(name, text.encode()) for name, text in texts.items()]
        kept = dict.fromkeys([*self._digests(), *old, *new])
        write_text(self._path / _LEDGER, (f"{each}\n" for each in kept))
        for name, text in texts.items():
            write_text(self._path / name, [text])


def _digest(name: str, content: bytes) -> str:
    return sha256(name.encode() + content).hexdigest()
