"""Starting and stopping the referee."""

from __future__ import annotations

import socket
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager

from pdgp.support import limits
from pdgp.support.errors import InputError
from pdgp.support.files import Location

try:
    import uvicorn

    from pdgp.server.access import Access
except ModuleNotFoundError as error:
    _hint = "install it with: pip install starlette uvicorn (the extra 'server')"
    raise InputError(f"the referee needs {error.name}", _hint) from None

from pdgp.plugins import registrations
from pdgp.scenario.reader import GivenScenario, as_scenario
from pdgp.server.app import application
from pdgp.server.endpoints import Service
from pdgp.server.rooms import Rooms
from pdgp.server.store import Store
from pdgp.server.worker import Briefing
from pdgp.server.workers import Workers


def serve(
    database: Location,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    scenario: GivenScenario | None = None,
    admin_token: str | None = None,
    allow_hosts: Iterable[str] = (),
    ready: Callable[[str], object] = lambda url: None,
    host_link: Callable[[str], object] = lambda link: print(link, file=sys.stderr),
) -> None:
    """Referee dialogues until the process is told to stop. `ready` is given the address.

    With no `admin_token` one is made, and `host_link` is first given the address that holds it.
    """
    access = Access(host, admin_token, allow_hosts)
    shown = as_scenario(scenario) if scenario else None
    with closing(Store(database)) as store, _listening(host, port) as listener:
        rooms = Rooms(store)
        workers = Workers(Briefing(store.path, shown, registrations()))

        class Server(uvicorn.Server):
            async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
                rooms.close()
                workers.close()
                await super().shutdown(sockets)

        config = uvicorn.Config(
            application(Service(rooms, access, shown, workers)),
            log_level="warning",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            limit_concurrency=limits.CONNECTIONS,
            timeout_graceful_shutdown=3,
        )
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        if not admin_token:
            host_link(f"{url}/#admin={access.admin_token}")
        ready(url)
        with _taking_short_turns():
            Server(config).run([listener])


@contextmanager
def _taking_short_turns() -> Iterator[None]:
    """Make Python switch between threads more often.

    A thread at work on a long dialogue would otherwise hold up each step of a move by 5 ms.
    """
    usual = sys.getswitchinterval()
    sys.setswitchinterval(2e-5)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = f"cannot listen on {host}, port {port}: {(error.strerror or '').split(' (')[0]}"
        raise InputError(cause, "give another --host or --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Connections inherit it.
    return listener
