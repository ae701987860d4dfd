"""The shipped encodings, and whether somebody has edited them.

pdgp takes shortcuts that are theorems about these very rules: it takes the grounded extension out,
guesses greedily, and splits a framework into components. An edited rule may make them false, so
after an edit the solver drops them all, and grounds what the files now say.
"""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from zlib import crc32

from pdgp.support.files import shipped

CHECKSUMS = {"solving": 2810571879, "solving/values": 1500158402}
"""The checksum of each folder as shipped. Update one only if the shortcuts still hold."""


def encoding_path(name: str) -> Path:
    """The path of a shipped encoding, given a name such as `solving/stable`."""
    return shipped("encodings") / f"{name}.lp"


def checksum(folder: str) -> int:
    """A checksum of a folder's rules, which ignores line comments and spacing."""
    texts = (path.read_bytes() for path in sorted((shipped("encodings") / folder).glob("*.lp")))
    return crc32(b" ".join(re.sub(rb"%(?!\*).*", b"", b"\n".join(texts)).split()))


@cache
def is_edited(folder: str) -> bool:
    return checksum(folder) != CHECKSUMS[folder]
