"""Dialogues in play: each one's state in memory, kept in step with the database."""

from __future__ import annotations

import asyncio
import secrets
import sqlite3
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool

from pdgp.dialogue.headers import distinct_agents, settings_of
from pdgp.dialogue.protocol import Header, Protocol
from pdgp.dialogue.referee import Utterance
from pdgp.dialogue.registry import protocol
from pdgp.server.access import HttpError
from pdgp.server.store import Store, StoredMove
from pdgp.support.errors import InputError, unknown
from pdgp.support.files import canonical

_KEPT_IN_MEMORY = 2_000
_PAGE = 1_000
_LIGHT_CHARACTERS = 20_000
"""Work on more text than this could keep other dialogues waiting."""
_T = TypeVar("_T")


class Room:
    """One dialogue's state in memory, with the locks and signals that its requests share."""

    def __init__(self, header: Header, *, hosted: bool) -> None:
        self.header = header
        self.hosted = hosted
        self.name = header.dialogue
        self.protocol: Protocol[Hashable, Utterance, object] = header.protocol
        self.state, self.count, self.characters = self.protocol.start(header), 0, 0
        self.loaded = False
        self.move_lock = asyncio.Lock()
        """Held from judging a move until it is on disk."""
        self.passes: dict[str, int] = {}
        """For each agent that has ever passed, how many times since the last move."""
        self._news = asyncio.Event()
        self._thread_lock = asyncio.Lock()

    async def work(self, job: Callable[[], _T], characters: int | None = None) -> _T:
        """Do a job whose time grows with `characters` of text, by default the whole dialogue's.

        A long job runs in a thread, and a room runs only one of those at a time.
        """
        if (self.characters if characters is None else characters) <= _LIGHT_CHARACTERS:
            return job()
        async with self._thread_lock:
            return await run_in_threadpool(job)

    def replay(self, records: Iterable[StoredMove]) -> None:
        for record in records:
            try:
                move = self.protocol.parse(record.text)[0]
                self.state = self.protocol.enforced.forced(self.state, move)
            except (InputError, AssertionError) as error:
                cause = f"move {record.number} of {self.name} is damaged in the database"
                raise HttpError(503, cause, hint=getattr(error, "cause", "")) from None
            self.count, self.characters = self.count + 1, self.characters + len(record.text)

    def advance(self, state: Hashable, text: str) -> None:
        self.state, self.count, self.characters = state, self.count + 1, self.characters + len(text)
        self.passes = dict.fromkeys(self.passes, 0)
        self.announce()

    def announce(self) -> None:
        self._news.set()
        self._news.clear()

    async def news(self, seconds: float) -> None:
        """Wait at most this long for a move or a pass."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._news.wait()


def _new_token() -> str:
    return secrets.token_hex(24)


class Rooms:
    """All the dialogues. Each is loaded from the database when it is first asked for."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.closing = False
        # A room that a request still holds must be found again, even after it has left `_recent`:
        # two copies of one dialogue would each judge moves.
        self._in_use = WeakValueDictionary[str, Room]()
        self._recent = OrderedDict[str, Room]()
        self._unsaved: list[tuple[StoredMove, asyncio.Future[None]]] = []

    def create(
        self,
        name: str,
        agents: Sequence[str],
        game: str,
        settings: Mapping[str, str],
        *,
        hosted: bool,
    ) -> dict[str, str]:
        """Create a dialogue, and return each agent's token."""
        chosen, names = protocol(game), distinct_agents([canonical(agent) for agent in agents])
        for key in settings.keys() - chosen.settings.keys():
            raise unknown(f"setting of {chosen.name}", key, chosen.settings)
        header = Header(chosen, name, names, {k: canonical(v) for k, v in settings.items()})
        if not all(each.value.isprintable() for each in settings_of(header)):
            raise InputError("a name or setting has a character that cannot be printed")
        chosen.start(header)  # A header that the protocol refuses must not be stored.
        tokens = {agent: _new_token() for agent in names}
        self.store.add_dialogue(name, chosen.name, header.settings, tokens, hosted=hosted)
        return tokens

    def replace_token(self, name: str, agent: str) -> str:
        if agent not in (agents := self.store.agents(name)):
            raise unknown("agent", agent, agents)
        self.store.replace_token(name, agent, token := _new_token())
        if room := self._in_use.get(name):
            room.announce()  # Whoever is listening with the old token is then turned away.
        return token

    async def room(self, name: str) -> Room:
        room = self._held(name)
        if not room.loaded:
            async with room.move_lock:
                while page := self.store.page(name, room.count, _PAGE):
                    self.check_open()
                    await room.work(partial(room.replay, page), sum(len(r.text) for r in page))
                room.loaded = True
        return room

    def check_open(self) -> None:
        if self.closing:
            raise HttpError(503, "the referee is stopping")

    def _held(self, name: str) -> Room:
        if (room := self._in_use.get(name)) is None:
            stored = self.store.dialogue(name)
            assert stored
            header = Header(protocol(stored[0]), name, self.store.agents(name), stored[1])
            room = self._in_use[name] = Room(header, hosted=self.store.is_hosted(name))
        self._recent[name] = room
        self._recent.move_to_end(name)
        if len(self._recent) > _KEPT_IN_MEMORY:
            self._recent.popitem(last=False)
        return room

    async def save(self, record: StoredMove) -> None:
        """Store a move durably. Moves that arrive together share one write to disk."""
        loop = asyncio.get_running_loop()
        if not self._unsaved:
            loop.call_soon(self._flush)
        self._unsaved.append((record, saved := loop.create_future()))
        await saved

    def _flush(self) -> None:
        batch, self._unsaved = [each for each in self._unsaved if not each[1].cancelled()], []
        try:
            self.store.add_moves(record for record, _ in batch)
        except sqlite3.Error as error:
            for _, saved in batch:
                saved.set_exception(error)
        else:
            for _, saved in batch:
                saved.set_result(None)

    def close(self) -> None:
        """Let go of everyone who is waiting."""
        self.closing = True
        for room in self._in_use.values():
            room.announce()
