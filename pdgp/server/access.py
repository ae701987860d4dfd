"""Who may ask what: hosts, origins and tokens."""

from __future__ import annotations

import hmac
import re
import secrets
from collections.abc import Iterable
from ipaddress import ip_address

from starlette.requests import Request

from pdgp.support.errors import InputError, PdgpError

_LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")


class HttpError(PdgpError):
    """An answer other than success. `details` go beside the message in its JSON."""

    def __init__(self, status: int, message: str, **details: object) -> None:
        super().__init__(message)
        self.status = status
        self.document = {"message": message, **details}


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Access:
    """Checks a request's site and admin token.

    The host is whoever holds the admin token, and a guest is a caller with no token.
    """

    def __init__(self, host: str, admin_token: str | None, more_hosts: Iterable[str]) -> None:
        names = [name.lower() for name in more_hosts]
        if not admin_token and (outer := [n for n in (host, *names) if not _is_loopback(n)]):
            cause = f"serving on {outer[0] or 'every address'} needs an admin token"
            raise InputError(cause, "set PDGP_ADMIN_TOKEN, or give --admin-token")
        self.admin_token = admin_token or secrets.token_hex(24)
        self._admits_guests = not admin_token
        self._hosts = {*_LOCAL_NAMES, host.lower(), *names}

    def check_site(self, request: Request) -> None:
        """Refuse requests from another site's pages, even if its name points at this address."""
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        name = (found := _HOST.fullmatch(host)) and (found[1] or found[2])
        if name not in self._hosts and name != request.scope["server"][0]:
            raise HttpError(403, "the Host header names another site", hint="see --allow-host")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise HttpError(403, "the Origin header names another site")

    def is_host(self, request: Request, *, guests: bool) -> bool:
        """True for the host, and False for a guest who may call. A wrong token is refused."""
        token = bearer(request)
        if not token and guests and self._admits_guests:
            return False
        if not hmac.compare_digest(token.encode(), self.admin_token.encode()):
            hint = "send Authorization: Bearer TOKEN; pdgp serve prints it unless it is given one"
            raise HttpError(401, "this needs the admin token", hint=hint)
        return True


def bearer(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""
