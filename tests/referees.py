"""A real referee in a process of its own, and plain HTTP to talk to it."""

import json
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple

import pdgp

PDGP = [sys.executable, "-m", "pdgp"]


class Answer(NamedTuple):
    status: int
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Running(NamedTuple):
    process: subprocess.Popen
    url: str
    admin_token: str | None

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    def connection(self):
        return closing(HTTPConnection("127.0.0.1", self.port, timeout=30))

    def ask(self, path, token=None, body=None, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers |= {"authorization": f"Bearer {token}"} if token else {}
        sent = body if body is None or isinstance(body, bytes) else json.dumps(body)
        with self.connection() as connection:
            connection.request("GET" if body is None else "POST", path, sent, headers)
            response = connection.getresponse()
            return Answer(response.status, response.read().decode())

    def clients(self, name, agents, **more):
        tokens = pdgp.create_dialogue(self.url, name, agents, **more)
        return [pdgp.Client(self.url, name, token) for token in tokens.values()]


@contextmanager
def running(database, *options, plugin=None):
    program = [*PDGP, "--plugin", plugin] if plugin else PDGP
    command = [*program, "serve", "--db", database, "--port", "0", "--json", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            started = json.loads(process.stdout.readline())
            yield Running(process, started["url"], started.get("admin_token"))
        finally:
            process.kill()
