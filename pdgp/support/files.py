"""Text in and out: users' files, standard input, and the data that ships with pdgp."""

from __future__ import annotations

import os
import re
import stat
import sys
import threading
import unicodedata
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO, NamedTuple

import webencodings

from pdgp.support import limits
from pdgp.support.errors import InputError, Place, unknown
from pdgp.support.wording import visible

Location = str | os.PathLike[str]
"""A path, `-` for standard input, or `example:NAME`."""

_EXAMPLE = "example:"
_NOT_TEXT = (
    *(".pdf", ".ps", ".eps", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff"),
    *(".doc", ".docx", ".odt", ".rtf", ".xls", ".xlsx", ".ods", ".ppt", ".pptx", ".zip", ".gz"),
)
_inputs = ContextVar[dict[Hashable, str] | None]("inputs", default=None)


class Source(NamedTuple):
    """A text, and the name under which errors report it."""

    name: str
    text: str

    @classmethod
    def of_text(cls, text: str, name: str = "<text>") -> Source:
        """Wrap a string, normalising line endings, byte-order mark and accents as for a file."""
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return cls(name, canonical(text.removeprefix("\ufeff")))

    @classmethod
    def of(cls, given: Source | str) -> Source:
        return cls.of_text(given) if isinstance(given, str) else given

    def place(self, offset: int) -> Place:
        """The position of the character at `offset`."""
        start = self.text.rfind("\n", 0, offset) + 1
        end = self.text.find("\n", offset)
        line = self.text[start:] if end < 0 else self.text[start:end]
        return Place(self.name, self.text.count("\n", 0, start) + 1, offset - start + 1, line)

    def line(self, number: int) -> Place:
        """The position of a whole line."""
        return Place(self.name, number, 0, self.text.split("\n", number)[number - 1])

    def find(self, names: Sequence[str], comment: str = "\n") -> Place:
        """The first line that has all of `names` before any `comment`, or else the whole file."""
        words = [re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])") for name in names]
        for number, line in enumerate(self.text.split("\n") if names else (), 1):
            if names[0] in line:
                found = [word.search(line.partition(comment)[0]) for word in words]
                if found[0] and all(found):
                    return Place(self.name, number, found[0].start() + 1, line)
        return Place(self.name)

    @contextmanager
    def blamed_at(self, offset: int) -> Iterator[None]:
        """Locate at this offset any input error that has no position of its own."""
        try:
            yield
        except InputError as error:
            raise error.at(error.place or self.place(offset)) from None

    @contextmanager
    def blamed(self, comment: str = "\n") -> Iterator[None]:
        """Locate in this text any input error that has no position of its own."""
        try:
            yield
        except InputError as error:
            raise error.at(error.place or self.find(error.about, comment)) from None


def canonical(text: str) -> str:
    """The text in Unicode's composed form (NFC), so that each accented letter has one spelling."""
    return unicodedata.normalize("NFC", text)


def _standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise InputError("standard input is closed", "name a file in place of -")
    return sys.stdin.buffer


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Within this context, refuse to write any file that has been read or noted as an input."""
    earlier = _inputs.set({})
    try:
        yield
    finally:
        _inputs.reset(earlier)


def note_input(location: Location) -> None:
    """Record a file as an input, for `protecting_inputs`."""
    if (inputs := _inputs.get()) is not None:
        inputs[_identity(0 if location == "-" else resolve(location))] = os.fspath(location)


def _identity(file: Path | int) -> Hashable:
    """A regular file's device and inode, which all its names share. None for anything else."""
    with suppress(OSError, ValueError):
        if stat.S_ISREG((found := os.stat(file)).st_mode):  # noqa: PTH116
            return found.st_dev, found.st_ino
    return None


def read_source(location: Location, *, strict: bool = True) -> Source:
    """Read UTF-8, or UTF-16 with its byte-order mark, with any style of line ending.

    A stray byte is replaced in a line that is all comment, and refused elsewhere. A reader that is
    not `strict` has a grammar that refuses the replacement wherever it matters.
    """
    piped = location == "-"
    name = "<stdin>" if piped else os.fspath(location)
    try:
        note_input(location)
        with nullcontext(_standard_input()) if piped else resolve(location).open("rb") as stream:
            data = bytearray()
            while len(data) <= limits.FILE_BYTES and (chunk := stream.read(2**24)):
                data += chunk
        if len(data) > limits.FILE_BYTES:
            raise InputError(f"the file is over {limits.FILE_BYTES:,} bytes long", "", Place(name))
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", "", Place(name)) from None
    text, encoding = webencodings.decode(bytes(data), "utf-8")
    source = Source.of_text(text, name)
    # A file may hold the replacement character in its own right.
    replaced = strict and text.count("\ufffd") > data.count(encoding.codec_info.encode("\ufffd")[0])
    if replaced and (found := re.search(r"(?m)^(?![ \t]*[;#%]).*?(\ufffd)", source.text)):
        place = source.place(found.start(1))
        raise InputError("this is not UTF-8 text", "save the file as UTF-8", place)
    return source


def read_lines(location: Location) -> Iterator[Source]:
    """Read a file's lines. From standard input, each is yielded as soon as it arrives."""
    if location != "-":
        name, text = read_source(location)
        yield from (Source(name, line) for line in text.split("\n"))
        return
    note_input(location)
    for line in iter(lambda: _standard_input().readline(limits.FILE_BYTES), b""):
        yield Source.of_text(line.decode(errors="replace").rstrip(), "<stdin>")


def check_output(location: Location) -> None:
    """Refuse to write over an input, or to a name that promises a binary format such as PDF."""
    path, place = Path(location), Place(os.fspath(location))
    identity = _identity(1 if location == "-" else path)
    if identity and (name := (_inputs.get() or {}).get(identity)):
        cause = (
            f"writing this would destroy the input {'on standard input' if name == '-' else name}"
        )
        raise InputError(cause, "choose another name for the output", place)
    if path.suffix.lower() in _NOT_TEXT:
        hint = "use .html for a report, and .svg, .dot or .tex for a picture"
        raise InputError(f"pdgp does not write {path.suffix} files", hint, place)


def write_text(location: Location, pieces: Iterable[str]) -> None:
    """Write a file whole or not at all. `-` is standard output."""
    check_output(location)
    if str(location) in ("-", "/dev/stdout"):
        shown = (visible(each, keep="\n\t") for each in pieces) if sys.stdout.isatty() else pieces
        sys.stdout.writelines(shown)
        return
    text, path = "".join(pieces), Path(location)
    try:
        if _is_stream(path):
            sys.stdout.flush()
            with path.open("a", encoding="utf-8") as stream:
                stream.write(text)
        else:
            _replace(Path(os.path.realpath(path)), text)
    except OSError as error:
        place = Place(os.fspath(location))
        raise InputError(f"cannot write the file: {error.strerror}", "", place) from None


def _is_stream(path: Path) -> bool:
    """Whether a path must not be replaced: a device, a pipe, or a file that the shell opened."""
    try:
        regular = stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        return False
    return not regular or _is_descriptor(path) or _identity(path) in map(_identity, (1, 2))


def _replace(path: Path, text: str) -> None:
    """Replace a file atomically, by renaming a finished draft from the same folder."""
    draft = path.with_name(f".pdgp-{os.getpid()}-{threading.get_ident()}")
    try:
        draft.write_text(text, encoding="utf-8", newline="\n")
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def relative_name(file: Location, folder: Location) -> str:
    """The relative path by which a file in `folder` should refer to `file`."""
    return Path(os.path.relpath(os.path.realpath(file), os.path.realpath(folder))).as_posix()


def make_folder(location: Location) -> Path:
    try:
        Path(location).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot make the folder: {error.strerror}", "", Place(os.fspath(location))
        ) from None
    return Path(location)


def check_new(*locations: Location | None) -> None:
    """Refuse outputs that would replace a file, or each other."""
    named: set[str] = set()
    for location in filter(None, locations):
        place, name = Place(str(location)), os.path.realpath(location)
        check_output(location)
        if location != "-" and os.path.lexists(location) and not _is_descriptor(location):
            raise InputError("it already exists", "choose another name", place)
        if name in named:
            raise InputError("two outputs have this name", "give each a name of its own", place)
        named.add(name)


def _is_descriptor(location: Location) -> bool:
    return bool(re.fullmatch(r"/dev/(std(out|err)|null|fd/\d+)|/proc/\w+/fd/\d+", str(location)))


def create_texts(texts: Mapping[Path, str]) -> None:
    """Write new files, and any folders that they need. If one exists already, none is written."""
    check_new(*texts)
    for path, text in texts.items():
        make_folder(path.parent)
        write_text(path, [text])


def shipped(folder: str) -> Path:
    """One of the installed data folders: `encodings`, `frameworks` or `grammar`."""
    # Not importlib.resources: importing it would add a tenth to the time of a small job.
    package = find_spec("pdgp_data")
    assert package and package.submodule_search_locations, "pdgp has not been installed"
    return Path(next(iter(package.submodule_search_locations)), folder)


def examples() -> dict[str, Path]:
    """The shipped examples by name: scenarios, their transcripts, and frameworks."""
    folder = shipped("frameworks")
    found = [
        *sorted(folder.glob("*/*.toml"), key=lambda path: path.stem),
        *sorted(folder.glob("*/*.dialogue")),
        *sorted(folder.glob("*.dialogue")),
        *sorted(folder.glob("*.tdelp")),
        *sorted(folder.glob("*.apx")),
    ]
    return {path.stem: path for path in found}


def resolve(location: Location) -> Path:
    """The path that a location stands for."""
    if not (isinstance(location, str) and location.startswith(_EXAMPLE)):
        return Path(location)
    name, known = location.removeprefix(_EXAMPLE), examples()
    if name not in known:
        raise unknown("example", name, known)
    return known[name]


def copy_example(name: str, folder: Location = ".") -> Path:
    """Copy an example into `folder` and return its main file. Nothing is overwritten."""
    main = resolve(_EXAMPLE + name.removeprefix(_EXAMPLE))
    alone = main.parent == shipped("frameworks")
    target = Path(folder) if alone else Path(folder, main.parent.name)
    paths = [main] if alone else sorted(main.parent.iterdir())
    create_texts({target / path.name: path.read_text(encoding="utf-8") for path in paths})
    return target / main.name
