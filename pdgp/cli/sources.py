"""What the commands that take a scenario, a transcript or both make of them."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pdgp
from pdgp.support.errors import InputError
from pdgp.support.file_kinds import Kind, kind_of
from pdgp.support.files import read_source, resolve

if TYPE_CHECKING:
    from pdgp.dialogue.transcripts import Transcript
    from pdgp.evaluation.debate import Debate
    from pdgp.protocols.pdgp.hearing.verdicts import Hearing
    from pdgp.scenario.model import Scenario

_HEADER = re.compile(r"(?:\s++|[%#].*+)*+(?:protocol\s*:|open_dialogue\s*\()", re.IGNORECASE)
_STRUCTURE = re.compile(r'"format"\s*:\s*"pdgp-structure"')


def is_transcript(file: str) -> bool:
    """Whether a file is a transcript, by its suffix or, for plain text, by how it begins."""
    path = resolve(file)
    if kind_of(file) is Kind.TRANSCRIPT:
        return True
    plain = path.suffix.lower() in ("", ".txt") and path.is_file()
    return plain and bool(_HEADER.match(read_source(file).text))


def is_structure(file: str) -> bool:
    """Whether a file of no known kind is a saved structure, going by its `format` key."""
    if file == "-" or kind_of(file) or not resolve(file).is_file():
        return False
    return bool(_STRUCTURE.search(read_source(file).text))


class Sources:
    """The scenario and the transcript that a command was given, each read on first use."""

    def __init__(
        self,
        file: str | None,
        transcript: str | None = None,
        at: int | None = None,
        dialogue: str | None = None,
    ) -> None:
        """`file` is a scenario, or a transcript that stands alone."""
        if file and not transcript and is_transcript(file):
            file, transcript = None, file
        if transcript is None and (file is None or at or dialogue):
            hint = "--at and --dialogue need the transcript"
            raise InputError("give a scenario, a --transcript, or both", hint)
        self._file, self._transcript, self._at, self._dialogue = file, transcript, at, dialogue

    @cached_property
    def scenario(self) -> Scenario | None:
        return pdgp.read_scenario(self._file) if self._file else None

    @cached_property
    def transcript(self) -> Transcript | None:
        return pdgp.read_transcript(self._transcript) if self._transcript else None

    @property
    def has_trees(self) -> bool:
        """Whether the dialogue's moves are its arguments, as in a deliberation."""
        return bool(self.transcript and self.transcript.protocol.has_trees)

    def state(self) -> Any:
        """The state of the chosen dialogue. The transcript must be legal."""
        from pdgp.dialogue.checking import legal_check

        assert self.transcript
        return legal_check(self.transcript, self.scenario, at=self._at).dialogue(self._dialogue)

    def heard(self) -> tuple[Debate, Hearing | None]:
        """What was said in the transcript, or else all that could be said in the scenario."""
        if self.transcript is None:
            assert self.scenario
            return pdgp.critique_scenario(self.scenario, suggestions=False), None
        hearing = pdgp.hear(self.transcript, self.scenario, at=self._at, dialogue=self._dialogue)
        return hearing.debate, hearing
