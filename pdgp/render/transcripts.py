"""A dialogue of any protocol as HTML: its moves, and where it stands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from pdgp.dialogue.checking import played_moves
from pdgp.dialogue.protocol import AnyProtocol
from pdgp.dialogue.transcripts import Transcript
from pdgp.render.dialogues import dialogue_lines
from pdgp.render.markup import escape
from pdgp.render.replies import reply_trees
from pdgp.scenario.model import Scenario
from pdgp.support import limits
from pdgp.support.errors import InputError, Place


def items(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"


def move_item(protocol: AnyProtocol, move: Any) -> str:
    """A move as a list item: its narration or, if it has none, the move as it was written."""
    if sentence := protocol.narrate(move):
        return f"<li>{escape(sentence)}</li>"
    return f'<li class="aside">{escape(str(move))}</li>'


def standing(protocol: AnyProtocol, state: Any) -> str:
    """Where a dialogue stands, as HTML."""
    headline, *rest = dialogue_lines(protocol, state)
    return f"<p><strong>{escape(headline[0].upper() + headline[1:])}</strong></p>{items(rest)}"


def trees(protocol: AnyProtocol, state: Any) -> str:
    shown = "".join(islice(reply_trees(protocol.replies(state)), limits.REPORTED_MOVES))
    return f"<h2>Reply trees</h2>{shown}" if shown else ""


def dialogue_sections(transcript: Transcript, scenario: Scenario | None) -> Iterator[str]:
    """The HTML of a dialogue: its final reply trees, and its moves to step through."""
    protocol, steps = transcript.protocol, list(played_moves(transcript, scenario))
    if len(steps) > limits.REPORTED_MOVES:
        raise InputError(
            f"the dialogue has {len(steps):,} moves",
            f"a report shows up to {limits.REPORTED_MOVES:,}",
            Place(transcript.name),
        )
    yield from (trees(protocol, state) for *_, state in steps[-1:])
    yield '<h2>Dialogue</h2><button id="back">Back</button><button id="next">Next</button>'
    yield '<div class="cards"><div class="card"><ol id="moves">'
    yield from (move_item(protocol, move) for _, _, move, _ in steps)
    yield '</ol></div><div class="card">'
    for number, (line, _, _, state) in enumerate(steps, 1):
        heading = f'<h3>After move {number} <span class="aside">line {line}</span></h3>'
        yield f"<div data-step>{heading}{standing(protocol, state)}</div>"
    yield "</div></div>"
