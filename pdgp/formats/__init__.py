"""Reading and writing frameworks. A reader accepts all of a file or none of it."""

from pdgp.formats.registry import (
    FORMATS,
    format_framework,
    parse_framework,
    read_framework,
    write_framework,
)

__all__ = ["FORMATS", "format_framework", "parse_framework", "read_framework", "write_framework"]
