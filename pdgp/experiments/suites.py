"""The instances of a benchmark: a folder of frameworks, or a file that says what to generate."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from pdgp.abstract import Framework, Numbered
from pdgp.abstract.generators import generate
from pdgp.formats import FORMATS, read_framework, write_framework
from pdgp.support.errors import InputError, Place
from pdgp.support.files import make_folder, read_source
from pdgp.support.toml_reader import TomlTable

_SUFFIXES = {
    suffix for name, known in FORMATS.items() if name != "dot" for suffix in known.suffixes
}


class Instance(NamedTuple):
    """A framework in ICCMA's format, and the argument that queries ask about."""

    name: str
    family: str
    path: Path
    argument: str
    digest: str


def instances(suite: Path, seed: int, scratch: Path) -> Iterator[Instance]:
    """A suite's instances, copied to `scratch` in one format so that all solvers read the same."""
    make_folder(scratch)
    found = _generated(suite, seed) if suite.suffix == ".toml" else _collected(suite)
    for name, family, framework, query in found:
        if framework.kind != "dung" or not framework.arguments:
            raise InputError("a benchmark needs a Dung framework with arguments", "", Place(name))
        graph, chance = framework.graph, random.Random(f"{seed} {name}")
        position = framework.position(query) if query else chance.randrange(graph.size)
        content = f"{graph.size}".encode() + graph.sources.tobytes() + graph.targets.tobytes()
        digest = sha256(content).hexdigest()[:16]
        if not (path := scratch / f"{digest}.af").exists():
            write_framework(Framework(Numbered(graph.size), graph), path)
        yield Instance(name, family, path.absolute(), str(position + 1), digest)


def _collected(suite: Path) -> Iterator[tuple[str, str, Framework, str]]:
    """The name, family, framework and query argument of each file in a folder.

    A file's family is its subfolder, or else the letters that its name begins with.
    """
    paths = [suite]
    if suite.is_dir():
        paths = sorted(path for path in suite.rglob("*") if path.suffix.lower() in _SUFFIXES)
    if not paths:
        hint = f"expected {', '.join(sorted(_SUFFIXES))}"
        raise InputError("the folder holds no framework files", hint, Place(str(suite)))
    for path in paths:
        name = path.relative_to(suite) if suite.is_dir() else Path(path.name)
        family = name.parts[0] if name.parts[1:] else re.split("[^A-Za-z]", name.name)[0] or "other"
        framework, query_file = read_framework(path), path.with_name(f"{path.name}.arg")
        query = read_source(query_file).text.strip() if query_file.exists() else ""
        yield name.as_posix(), family, framework, query


def _generated(suite: Path, seed: int) -> Iterator[tuple[str, str, Framework, str]]:
    """Each table of the file gives the parameters of `generate`, and a `count`."""
    top = TomlTable.parse(read_source(suite))
    for name in top:
        table = top.table(name)
        table.allow("family", "size", "degree", "mutual", "groups", "count")
        table.require("family", 'family = "grid"')
        table.require("size", "size = 1000")
        options: dict[str, Any] = {
            k: float(n) for k in ("degree", "mutual") if (n := table.number(k)) is not None
        }
        if "groups" in table:
            options["groups"] = table.get("groups", int, 0)
        family = table.get("family", str, "")
        for number in range(1, table.get("count", int, 1) + 1):
            own_seed = random.Random(f"{seed} {name} {number}").getrandbits(32)
            with table.about():
                framework = generate(family, table.get("size", int, 0), seed=own_seed, **options)
            yield f"{name}-{number}", family, framework, ""
