"""The referee's database. A move is on disk before anyone is told of it."""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from pdgp.support import limits
from pdgp.support.errors import InputError, Place
from pdgp.support.files import Location

FORMAT = 1
_APPLICATION = int.from_bytes(b"pdgp")
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE dialogues (id TEXT PRIMARY KEY, protocol TEXT NOT NULL, settings TEXT NOT NULL);
    CREATE TABLE agents (
        dialogue TEXT NOT NULL REFERENCES dialogues,
        seat INTEGER NOT NULL,
        name TEXT NOT NULL,
        token_hash BLOB NOT NULL UNIQUE,
        PRIMARY KEY (dialogue, seat)
    );
    CREATE TABLE moves (
        dialogue TEXT NOT NULL REFERENCES dialogues,
        number INTEGER NOT NULL,
        speaker TEXT NOT NULL,
        text TEXT NOT NULL,
        idempotency_key TEXT,
        PRIMARY KEY (dialogue, number)
    );
    CREATE UNIQUE INDEX retries ON moves (dialogue, speaker, idempotency_key)
        WHERE idempotency_key IS NOT NULL;
    PRAGMA application_id = {_APPLICATION};
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""
# Not in the schema above, so that a database from before it was added needs no migration.
_HOSTED = "CREATE TABLE IF NOT EXISTS hosted (dialogue TEXT PRIMARY KEY REFERENCES dialogues)"
_FLAWS = {
    "SELECT * FROM pragma_integrity_check(1) WHERE integrity_check != 'ok'": "{}",
    'SELECT "table" FROM pragma_foreign_key_check': "some {} belong to no dialogue",
    "SELECT id FROM dialogues WHERE NOT json_valid(settings) OR typeof(protocol) != 'text'": (
        "the settings of {} cannot be read"
    ),
    "SELECT id FROM dialogues EXCEPT SELECT dialogue FROM agents WHERE seat >= 0 "
    "AND length(name) AND length(token_hash)": "{} has no agents",
    "SELECT dialogue FROM moves GROUP BY dialogue HAVING count(*) != max(number)": (
        "{} has lost some moves"
    ),
    "SELECT speaker, text, idempotency_key FROM moves LIMIT 0": "",
}
"""Queries that find nothing in a sound database, each with what it means if they do."""


class StoredMove(NamedTuple):
    """One move as it is stored. They are numbered from 1."""

    dialogue: str
    number: int
    speaker: str
    text: str
    key: str | None = None


def _digest(token: str) -> bytes:
    """Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).digest()


class Archive:
    """Read access to the stored moves, which is all that a worker process needs."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._db = sqlite3.connect(path)

    def moves(self, dialogue: str, after: int = 0, most: int = -1) -> Iterator[StoredMove]:
        query = "SELECT * FROM moves WHERE dialogue = ? AND number > ? ORDER BY number LIMIT ?"
        return map(StoredMove._make, self._db.execute(query, [dialogue, after, most]))

    def page(self, dialogue: str, after: int, most: int) -> list[StoredMove]:
        """The next moves, though fewer if they are long."""
        records, size = [], 0
        for record in self.moves(dialogue, after, most):
            records.append(record)
            if (size := size + len(record.text)) > limits.REQUEST_BYTES:
                break
        return records


class Store(Archive):
    """The database as the referee uses it. Only one referee may have it open."""

    def __init__(self, location: Location) -> None:
        path = Path(os.path.realpath(location))
        try:
            path.touch(0o600)
            super().__init__(path)
            self._prepare(path)
        except (OSError, sqlite3.Error) as error:
            cause = f"cannot open the database: {getattr(error, 'strerror', error)}"
            raise InputError(cause, "", Place(str(location))) from None
        except InputError as error:
            raise error.at(Place(str(location))) from None

    def _prepare(self, path: Path) -> None:
        owner, version, tables = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if version > FORMAT and owner in (0, _APPLICATION):
            cause = f"the database has format version {version}, which is newer than this pdgp"
            raise InputError(cause, f"this one reads up to version {FORMAT}; upgrade pdgp")
        if tables and owner != _APPLICATION:
            raise InputError("this is another program's database", "give a new file's name")
        # A lock on a second file keeps out another referee, yet lets a backup read the first.
        self._lock = sqlite3.connect(f"{path}-lock", timeout=2)
        try:
            self._lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise InputError("another referee is using this database", "stop it first") from None
        # On macOS only fullfsync gets a commit past the drive's cache.
        for setting in ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON", "foreign_keys=ON"):
            self._db.execute(f"PRAGMA {setting}")
        if not tables:
            self._db.executescript(_SCHEMA)
        self._check_sound()
        self._db.execute(_HOSTED)

    def _check_sound(self) -> None:
        try:
            found = ((self._db.execute(query).fetchone(), flaw) for query, flaw in _FLAWS.items())
            cause = next((flaw.format(*row) for row, flaw in found if row), "")
        except sqlite3.DatabaseError as error:
            cause = str(error)
        if cause:
            hint = "restore a backup, or try sqlite3's .recover; a new name starts afresh"
            raise InputError(f"the database is damaged: {' '.join(cause.split())}", hint)

    def close(self) -> None:
        self._db.close()
        self._lock.close()

    def add_dialogue(
        self,
        name: str,
        protocol: str,
        settings: Mapping[str, str],
        tokens: Mapping[str, str],
        *,
        hosted: bool,
    ) -> None:
        seats = ((name, n, agent, _digest(tokens[agent])) for n, agent in enumerate(tokens))
        with self._db:
            row = name, protocol, json.dumps(settings)
            self._db.execute("INSERT INTO dialogues VALUES (?, ?, ?)", row)
            self._db.executemany("INSERT INTO agents VALUES (?, ?, ?, ?)", seats)
            if hosted:
                self._db.execute("INSERT INTO hosted VALUES (?)", [name])

    def is_hosted(self, name: str) -> bool:
        """Whether the host created it, and so vouches that its agents are who they say."""
        return bool(self._db.execute("SELECT 1 FROM hosted WHERE dialogue = ?", [name]).fetchone())

    def replace_token(self, dialogue: str, agent: str, token: str) -> None:
        query = "UPDATE agents SET token_hash = ? WHERE dialogue = ? AND name = ?"
        with self._db:
            self._db.execute(query, [_digest(token), dialogue, agent])

    def dialogue(self, name: str) -> tuple[str, dict[str, str]] | None:
        """A dialogue's protocol and settings, or None if there is no such dialogue."""
        query = "SELECT protocol, settings FROM dialogues WHERE id = ?"
        row = self._db.execute(query, [name]).fetchone()
        return (row[0], json.loads(row[1])) if row else None

    def dialogues(self) -> list[tuple[str, str, int]]:
        """Each dialogue's name, protocol and number of moves, the oldest first."""
        return self._db.execute(
            "SELECT id, protocol, (SELECT coalesce(max(number), 0) FROM moves WHERE dialogue = id) "
            "FROM dialogues ORDER BY rowid"
        ).fetchall()

    def agents(self, dialogue: str) -> tuple[str, ...]:
        query = "SELECT name FROM agents WHERE dialogue = ? ORDER BY seat"
        return tuple(name for (name,) in self._db.execute(query, [dialogue]))

    def holder(self, dialogue: str, token: str) -> str | None:
        """The agent for whom a token speaks in this dialogue."""
        query = "SELECT name FROM agents WHERE token_hash = ? AND dialogue = ?"
        row = self._db.execute(query, [_digest(token), dialogue]).fetchone()
        return row[0] if row else None

    def add_moves(self, records: Iterable[StoredMove]) -> None:
        with self._db:
            self._db.executemany("INSERT INTO moves VALUES (?, ?, ?, ?, ?)", records)

    def move_with_key(self, dialogue: str, speaker: str, key: str) -> StoredMove | None:
        query = "SELECT * FROM moves WHERE dialogue = ? AND speaker = ? AND idempotency_key = ?"
        row = self._db.execute(query, [dialogue, speaker, key]).fetchone()
        return StoredMove._make(row) if row else None
