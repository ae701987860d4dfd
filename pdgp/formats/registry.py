"""The table of formats, and reading and writing by way of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from pdgp.abstract import Framework
from pdgp.support.errors import InputError, Place, unknown
from pdgp.support.file_kinds import Kind, expecting
from pdgp.support.files import Location, Source, read_source, write_text


class Format(NamedTuple):
    """A file format: the module of this package that handles it, and what it can store."""

    module: str
    suffixes: tuple[str, ...]
    holds: tuple[str, ...] = ()
    """The kinds of framework, besides Dung's, that it can store."""
    renderer: str = "render"


_ALL = ("vaf", "eaf", "setaf")
FORMATS = {
    "af": Format("af", (".af", ".i23")),
    "apx": Format("apx", (".apx", ".lp", ".dl"), _ALL),
    "tgf": Format("tgf", (".tgf",)),
    "json": Format("documents", (".json",), _ALL),
    "pyarg": Format("documents", (), renderer="render_pyarg"),
    "xray": Format("documents", (), renderer="render_xray"),
    "aif": Format("aif", (".aif",), ("eaf",)),
    "graphml": Format("graphml", (".graphml",), ("vaf", "eaf")),
    "dot": Format("dot", (".dot", ".gv"), _ALL),
}
_OPENINGS = {
    "af": r"(?:\s+|#.*)*+p[ \t]+af\b",
    "json": r"\s*+\{",
    "graphml": r"\s*+<(?:\?xml|!--|graphml)",
    "apx": r"\s*+(?:%|[vp]af\s*\.|(?:arg|att|val|(?:val)?pref|fact|d|mem)\s*\()",
}


def _named(name: str) -> str:
    if (folded := {"i23": "af"}.get(name.lower(), name.lower())) not in FORMATS:
        raise unknown("format", name, FORMATS)
    return folded


def _by_suffix(name: Location) -> str | None:
    suffix = PurePath(name).suffix.lower()
    return next((key for key, known in FORMATS.items() if suffix in known.suffixes), None)


def _recognised(source: Source) -> str:
    """The format that the text shows or, failing that, the one that the file's suffix implies."""
    claimed = _by_suffix(source.name)
    # TGF has no header, only a line with # alone. Its first argument may look like any opening.
    has_tgf_divider = claimed in (None, "tgf") and re.search(r"^[ \t]*#[ \t]*$", source.text, re.M)
    for name, opening in _OPENINGS.items():
        if re.match(opening, source.text, re.I) and (name == "af" or not has_tgf_divider):
            return name
    if found := "tgf" if has_tgf_divider else claimed:
        return found
    hint = "expected an .af, .apx, .tgf, JSON or GraphML framework"
    raise InputError("the format is not one that pdgp knows", hint, source.line(1))


def _parse(source: Source, format_name: str | None) -> Framework:
    if not source.text or source.text.isspace():
        raise InputError("the file is empty", "expected a framework", Place(source.name, 1))
    name = _named(format_name) if format_name else _recognised(source)
    if name == "dot":
        raise InputError("pdgp writes DOT but does not read it", "", Place(source.name))
    module = "documents" if name == "aif" else FORMATS[name].module
    with source.blamed(comment="%" if name == "apx" else "\n"):
        framework: Framework = import_module(f"pdgp.formats.{module}").parse(source)
    return framework


def read_framework(location: Location, format_name: str | None = None) -> Framework:
    """Read a framework of any kind. Its format is recognised unless it is named."""
    with expecting(Kind.FRAMEWORK, location):
        return _parse(read_source(location), format_name)


def parse_framework(text: str, format_name: str | None = None) -> Framework:
    """Read a framework from text.

    >>> parse_framework("arg(a). arg(b). att(a, b). % att(b, a).").attacks
    (('a', 'b'),)
    """
    return _parse(Source.of_text(text), format_name)


def fit(framework: Framework, format_name: str, *, lossy: bool) -> Framework:
    """`framework` if the format holds all of it; otherwise, when `lossy`, its plain attacks."""
    if framework.kind in ("dung", *FORMATS[format_name].holds):
        return framework
    from pdgp.formats.parts import Parts

    if not lossy and (lost := Parts.of(framework).beyond_dung().get(framework.kind)):
        able = ", ".join(name for name, known in FORMATS.items() if framework.kind in known.holds)
        hint = f"write one of {able}, or ask for a lossy conversion (--lossy)"
        raise InputError(f"the {format_name} format would lose the {lost}", hint)
    return framework.plain()


def _pieces(framework: Framework, name: str, lossy: bool) -> Iterator[str]:
    render = getattr(import_module(f"pdgp.formats.{FORMATS[name].module}"), FORMATS[name].renderer)
    pieces: Iterator[str] = render(fit(framework, name, lossy=lossy))
    return pieces


def format_framework(framework: Framework, format_name: str = "apx", *, lossy: bool = False) -> str:
    """The text of a framework. What the format cannot hold is dropped only if `lossy`."""
    return "".join(_pieces(framework, _named(format_name), lossy))


def write_framework(
    framework: Framework, location: Location, format_name: str | None = None, *, lossy: bool = False
) -> None:
    """Write a framework in the format named, or the one its suffix implies (apx for `-`)."""
    name = format_name or ("apx" if location == "-" else _by_suffix(location))
    if name is None:
        hint = f"name the format (--to), one of: {', '.join(FORMATS)}"
        raise InputError("the file's name implies no format", hint, Place(str(location)))
    write_text(location, _pieces(framework, _named(name), lossy))
