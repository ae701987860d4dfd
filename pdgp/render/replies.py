"""Reply trees, as a picture and as HTML."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pdgp.abstract.metalevel import Attack
from pdgp.dialogue.protocol import Reply
from pdgp.render.drawing import drawn
from pdgp.render.markup import escape
from pdgp.render.pictures import MOST_SHOWN, Arrow, Box, Picture, shown_of
from pdgp.support.errors import unknown

_STATUS = {"in": "accepted", "out": "rejected"}
_DEEPEST_INDENT = 12


def draw_replies(
    replies: Iterable[Reply], form: str = "svg", *, focus: str | None = None, most: int = MOST_SHOWN
) -> str:
    """A picture of reply trees. A solid arrow is an attack, and a dashed one a surrender."""
    moves = {reply.id: reply for reply in replies}
    if focus is not None and focus not in moves:
        raise unknown("move", focus, moves)
    links = [Attack((each.id,), each.target, ()) for each in moves.values() if each.target]
    shown = [moves[name] for name in shown_of(list(moves), links, focus, most)]
    number = {each.id: index for index, each in enumerate(shown)}
    boxes = [Box(f"{r.id} {r.speaker}", r.content, _STATUS[r.status], r.content) for r in shown]
    arrows = [
        Arrow(number[each.id], number[each.target], not each.attacks)
        for each in shown
        if each.target in number
    ]
    return drawn(Picture(boxes, arrows), form)


def reply_trees(replies: Iterable[Reply]) -> Iterator[str]:
    """Each move in full, indented under the one that it answers."""
    answers: dict[str, list[Reply]] = {}
    for reply in replies:
        answers.setdefault(reply.target, []).append(reply)
    stack = [(root, 0) for root in reversed(answers.get("", []))]
    while stack:
        reply, depth = stack.pop()
        stack += ((each, depth + 1) for each in reversed(answers.get(reply.id, [])))
        verb = "attacks" if reply.attacks else "surrenders to"
        aside = f' <span class="aside">{verb} {escape(reply.target)}</span>' if reply.target else ""
        yield (
            f'<p class="reply" style="margin-left:{min(depth, _DEEPEST_INDENT)}rem">'
            f'<span class="verdict {_STATUS[reply.status]}">{reply.status}</span> '
            f"{escape(f'{reply.id} {reply.speaker}: {reply.content}')}{aside}</p>"
        )
