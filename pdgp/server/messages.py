"""What requests and responses hold. The OpenAPI schemas are made from these."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta, Struct

from pdgp.support import limits

Name = Annotated[str, Meta(min_length=1, max_length=limits.SERVED_NAME_LENGTH)]
Count = Annotated[int, Meta(ge=0, le=2**53)]
Document = dict[str, Any]


class NewDialogue(Struct, forbid_unknown_fields=True):
    """Agents take turns in this order, where the protocol has turns."""

    id: Annotated[Name, Meta(pattern=r"^[^/.][^/]*$", examples=["D1"])]
    agents: Annotated[
        list[Name], Meta(min_length=2, max_length=limits.SERVED_AGENTS, examples=[["NGO", "PKF"]])
    ]
    protocol: Name = "pdgp"
    settings: dict[str, str] = {}


class Seat(Struct, forbid_unknown_fields=True):
    agent: Name


class Tokens(Struct):
    """They are shown only now."""

    id: str
    tokens: dict[str, str]


class Listed(Struct):
    id: str
    protocol: str
    agents: tuple[str, ...]
    moves: int


class Dialogues(Struct):
    dialogues: list[Listed]


class NewMove(Struct):
    """`move` is a move as text or in JSON. A JSON move may also be the whole body."""

    move: Annotated[str, Meta(examples=["open_dialogue(NGO, D1)"])] | Document | None = None
    idempotency_key: Name | None = None


class Played(Struct):
    number: int
    speaker: str
    move: str


class Since(Struct):
    """Waits up to `wait` seconds for a move after `after`, or a total of passes other than
    `passes`.
    """

    after: Count = 0
    passes: Count | None = None
    wait: Annotated[float, Meta(ge=0, le=60)] = 0


class Moves(Struct):
    """At most 1,000 moves. `passes` counts each agent's since the last move of all."""

    moves: list[Played]
    count: int
    passes: dict[str, int]


class Pass(Struct, forbid_unknown_fields=True):
    """The speaker has nothing to add after move `after`, however often it is asked, or for the
    `round`th time.
    """

    after: Count
    round: Annotated[int, Meta(ge=1, le=100)] = 100


class After(Struct):
    after: Count = 0


class Offer(Struct):
    """`blanks` are the words in the move that are for its speaker to replace."""

    move: str
    locution: str
    sentence: str
    blanks: list[str]


class Offers(Struct):
    """At most 200."""

    agent: str
    legal_moves: list[Offer]


class Whose(Struct):
    """An order of values, such as `speed > safety`."""

    audience: str = ""


class Problem(Struct):
    message: str
    hint: str = ""


class Illegal(Struct):
    """`allowed` lists locutions, and `legal_moves` up to 200 moves, for the same speaker."""

    message: str
    rule: str
    condition: str = ""
    allowed: list[str] = []
    legal_moves: list[str] = []
