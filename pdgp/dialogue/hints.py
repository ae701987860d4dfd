"""Hints for a faulty line in any protocol: what was meant, and what could be said instead."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from pdgp.dialogue.acts import Act, with_other_terms
from pdgp.dialogue.protocol import AnyProtocol
from pdgp.dialogue.referee import Refusal
from pdgp.support.errors import InputError
from pdgp.support.wording import listed

# Each correction is parsed in full, so both the length and the number are capped.
_LONGEST_CORRECTED = 2_000
_MOST_TRIED = 40


def corrections(protocol: AnyProtocol, text: str) -> list[Any]:
    """The moves that a statement would be with one bracket more or fewer."""
    moves: list[Any] = []
    variants = _rebracketed(text) if len(text) <= _LONGEST_CORRECTED else ()
    for variant in islice(variants, _MOST_TRIED):
        with suppress(InputError):
            moves += [move for move in protocol.parse(variant) if move not in moves]
    return moves


def _rebracketed(text: str) -> Iterator[str]:
    surplus = text.count("(") - text.count(")")
    if surplus == 1:
        for gap in re.finditer(r"(?<=[^\s(,])(?=[\s,)]|$)", text):
            yield f"{text[: gap.start()]}){text[gap.start() :]}"
    if surplus == -1:
        for gap in re.finditer(r"(?<=\w) +(?=\w)", text):
            yield f"{text[: gap.start()]}({text[gap.end() :]}"
    if abs(surplus) == 1:
        for spare in re.finditer(r"\(" if surplus > 0 else r"\)", text):
            yield text[: spare.start()] + text[spare.end() :]


def hint_for(
    protocol: AnyProtocol, state: Any, move: Any, refusal: Refusal, recent: Iterable[Any]
) -> str:
    """What the speaker of a refused move could say. `recent` are the latest moves, this one too."""
    referee, speaker, allowed = protocol.enforced, move.speaker, list(refusal.allowed)
    certain = protocol.complete_forms or protocol.finished(state)
    if not certain and isinstance(move, Act):
        # The rules' forms hold placeholder terms, so try the terms of recent moves too. The
        # latest go first, because only so many variants are tried.
        terms = [term for each in recent for term in each.terms][::-1]
        allowed = [
            locution
            for locution in referee.rules
            for form in referee.forms(state, speaker, locution)
            if any(referee.permits(state, each) for each in with_other_terms(form, terms))
        ]
    if words := listed(dict.fromkeys(map(protocol.word, allowed)), "or", most=30):
        return f"{speaker} may now say: {words}"
    return f"{speaker} may say nothing now" if certain else f"it requires that {refusal.condition}"
