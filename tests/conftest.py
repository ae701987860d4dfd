import gc
import json
import shlex
from pathlib import Path
from typing import NamedTuple

import effort
import pytest
import workshop
from hypothesis import settings
from prerequisites import lacking, program
from referees import running

from pdgp.cli.app import app
from pdgp.cli.iccma import respond
from pdgp.cli.process import reporting

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

REFERENCE = Path(__file__).resolve().parents[2] / "shared"


def pytest_addoption(parser):
    parser.addoption(
        "--thorough", action="store_true", help="take full samples, and run slow tests"
    )


def pytest_configure(config):
    effort.THOROUGH = config.getoption("--thorough")
    gc.set_threshold(200_000, 20, 100)  # As the commands do: audits make millions of objects.


def pytest_collection_modifyitems(config, items):
    if not effort.THOROUGH:
        config.hook.pytest_deselected(items=[it for it in items if it.get_closest_marker("slow")])
        items[:] = [it for it in items if not it.get_closest_marker("slow")]


@pytest.fixture(scope="session")
def reference():
    """The folder beside the checkout whose data/ holds other people's files. Use only data/."""
    if not (REFERENCE / "data").is_dir():
        lacking("the outside data is not in a folder shared/data beside the checkout")
    return REFERENCE


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        name, *words = shlex.split(line)
        try:
            with reporting():
                {"pdgp": lambda: app(words, "pdgp"), "pdgp-iccma": lambda: respond(words)}[name]()
            status = 0
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = program("chromium", "chromium-browser")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium).new_page()


@pytest.fixture
def files(cli):
    """The workshop's PDDL, two plans and a small framework, in the folder where `cli` runs."""
    texts = {
        "d.pddl": workshop.DOMAIN,
        "p.pddl": workshop.PROBLEM,
        "good.plan": workshop.PLAN,
        "bad.plan": "0: (light)",
    }
    for name, text in {**texts, "g.af": "p af 5\n# c\n1 2\n2 4\n4 5\n5 4\n5 5\n"}.items():
        Path(name).write_text(text)


@pytest.fixture
def referee(tmp_path):
    pytest.importorskip("starlette")
    with running(tmp_path / "r.db", "--scenario", "example:journey") as server:
        yield server
