"""A small client for the referee. It needs only the standard library."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection, InvalidURL
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlencode, urlsplit
from uuid import uuid4

from pdgp.support.errors import InputError, PdgpError
from pdgp.support.wording import Lines

_LONGEST_WAIT = 30.0


class RefereeError(PdgpError):
    """The referee said no. `document` is its answer; for an illegal move, with `rule`."""

    def __init__(self, status: int, document: Mapping[str, Any]) -> None:
        super().__init__(status, document)
        self.status = status
        self.document = document

    def __str__(self) -> str:
        headline = f"error: the referee answered {self.status}: {self.document.get('message')}"
        return Lines.of(filter(None, [headline, str(self.document.get("hint") or "")]), "\n  ")


def _request(url: str, token: str | None, body: object = None, *, retry_for: float = 0) -> Any:
    """GET a URL, or POST `body` to it as JSON, and return the answer.

    No proxy is used and no redirect is followed, so a token goes only where it was meant to.
    """
    headers = {"authorization": f"Bearer {token}"} if token else {}
    deadline = time.monotonic() + retry_for
    while True:
        try:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https"):
                raise InvalidURL("it must begin with http:// or https://")
            connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection
            # The socket must outlast the longest time for which the referee holds a request.
            with closing(connect(parts.netloc, timeout=2 * _LONGEST_WAIT)) as connection:
                path = f"{parts.path}?{parts.query}".removesuffix("?")
                sent = None if body is None else json.dumps(body)
                connection.request("POST" if sent else "GET", path, sent, headers)
                response = connection.getresponse()
                text = response.read().decode(errors="replace")
            break
        except (InvalidURL, ValueError) as error:
            raise InputError(f"cannot use the address {url} with this token: {error}") from None
        except (OSError, HTTPException) as error:
            if time.monotonic() >= deadline:
                cause = f"cannot reach a referee at {parts.netloc}: {error}"
                raise InputError(cause, "start one with pdgp serve") from None
            time.sleep(0.1)
    is_json = response.getheader("content-type") == "application/json"
    if response.status >= 300:
        document = json.loads(text) if is_json else {"message": response.reason}
        raise RefereeError(response.status, document)
    return json.loads(text) if is_json else text


def create_dialogue(
    url: str,
    name: str,
    agents: Iterable[str],
    *,
    admin_token: str | None = None,
    protocol: str = "pdgp",
    **settings: str,
) -> dict[str, str]:
    """Each agent's token. `settings` are the protocol's own, such as a deliberation's `goal`."""
    body = {"id": name, "agents": list(agents), "protocol": protocol, "settings": settings}
    tokens: dict[str, str] = _request(f"{url.rstrip('/')}/dialogues", admin_token, body)["tokens"]
    return tokens


def replace_token(url: str, dialogue: str, agent: str, *, admin_token: str) -> str:
    """A new token for an agent, in place of one that was lost or seen by others."""
    route = f"{url.rstrip('/')}/dialogues/{quote(dialogue, safe='')}/tokens"
    (token,) = _request(route, admin_token, {"agent": agent})["tokens"].values()
    return str(token)


class Client:
    """One agent's line to one dialogue.

    Once the referee has answered, it may be down for up to `retry_for` seconds at a time. A move
    that is sent again is not played twice.
    """

    def __init__(
        self,
        url: str,
        dialogue: str | None = None,
        token: str | None = None,
        *,
        retry_for: float = 30,
    ) -> None:
        """`url` is the referee's, a dialogue's, or a link from the page, with the token."""
        address, _, fragment = url.partition("#")
        linked = {key: values[0] for key, values in parse_qs(fragment).items()}
        base, _, named = address.rstrip("/").partition("/dialogues/")
        self.dialogue = dialogue or unquote(named) or linked.get("dialogue", "D1")
        self._url = f"{base}/dialogues/{quote(self.dialogue, safe='')}"
        self._token = token or linked.get("token")
        self._retry_for = retry_for
        about = _request(self._url, self._token, retry_for=min(retry_for, 2))
        self.agent: str = about["agent"]
        self.agents: list[str] = about["agents"]
        self.protocol: str = about["protocol"]

    def _get(self, route: str, **query: object) -> Any:
        given = urlencode({key: value for key, value in query.items() if value is not None})
        return _request(f"{self._url}/{route}?{given}", self._token, retry_for=self._retry_for)

    def _post(self, route: str, **body: object) -> Any:
        return _request(f"{self._url}/{route}", self._token, body, retry_for=self._retry_for)

    def play(self, move: object) -> int:
        """Play a move or its text, and return its number."""
        return int(self._post("moves", move=str(move), idempotency_key=uuid4().hex)["number"])

    def pass_turn(self, after: int, times: int | None = None) -> None:
        """Tell the others that you have nothing to add after the move with this number."""
        self._post("passes", after=after, **({"round": times} if times else {}))

    def state(self) -> dict[str, Any]:
        return dict(self._get("state"))

    def legal_moves(self) -> list[dict[str, Any]]:
        """Each with `move`, `locution`, `sentence` and `blanks`."""
        return list(self._get("legal-moves")["legal_moves"])

    def verdicts(self, audience: str = "") -> dict[str, Any]:
        """What an order of values makes of each plan, on what has been said."""
        (opinion,) = self._get("verdicts", audience=audience)["audiences"].values()
        return dict(opinion["plans"])

    def transcript(self) -> str:
        return str(self._get("transcript"))

    def news(
        self, after: int, wait: float = _LONGEST_WAIT, passes: int | None = None
    ) -> dict[str, Any]:
        """`moves`, `count` and `passes`, once there is a later move or `wait` seconds have gone."""
        wait = max(0, min(wait, _LONGEST_WAIT))
        return dict(self._get("moves", after=after, wait=wait, passes=passes))

    def moves(self, after: int = 0) -> Iterator[dict[str, Any]]:
        """Each move as it is played, with `number`, `speaker` and `move`. It waits for more."""
        while True:
            for played in self.news(after)["moves"]:
                after = played["number"]
                yield played
