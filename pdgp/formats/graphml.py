"""GraphML, by way of networkx."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree.ElementTree import ParseError

import networkx
from networkx.readwrite.graphml import GraphMLReader

from pdgp.abstract import Framework
from pdgp.formats.objects import from_networkx, to_networkx
from pdgp.support.errors import InputError, unknown
from pdgp.support.files import Source

_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def parse(source: Source) -> Framework:
    reader = GraphMLReader()
    # networkx finds no graph in a file that lacks the GraphML namespace.
    text = source.text.replace("<graphml>", f'<graphml xmlns="{reader.NS_GRAPHML}">', 1)
    blank_lines = text.count("\n", 0, len(text) - len(text.lstrip()))
    try:
        graphs = list(reader(string=text.lstrip()))
    except ParseError as error:
        place = source.line(error.position[0] + blank_lines)
        raise InputError(f"this is not XML: {str(error).partition(':')[0]}", "", place) from None
    except (networkx.NetworkXError, KeyError, ValueError, RecursionError) as error:
        raise InputError(f"this is not GraphML that pdgp can read: {error}") from None
    if len(graphs) != 1 or len(reader.xml.findall(".//{*}graph")) != 1:
        raise InputError("the file does not hold exactly one graph", "keep one, with no nesting")
    # networkx silently adds a node that only an edge names, which would hide a misspelling.
    declared = dict.fromkeys(node.get("id") for node in reader.xml.iterfind(".//{*}node"))
    for name in graphs[0]:
        if name not in declared:
            raise unknown("argument", name, filter(None, declared))
    return from_networkx(graphs[0])


def render(framework: Framework) -> Iterator[str]:
    text = "\n".join(networkx.generate_graphml(to_networkx(framework)))
    if _NOT_XML.search(text):
        raise InputError("a name has a control character, which XML cannot hold", "use JSON")
    yield f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'
