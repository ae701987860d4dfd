"""`pdgp-iccma`: the solver interface of the ICCMA 2023 competition."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator

import pdgp
from pdgp.cli.process import launch, time_limit
from pdgp.support.errors import InputError
from pdgp.support.wording import visible


def main() -> None:
    launch(respond)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "pdgp-iccma",
        description=__doc__,
        epilog="example: pdgp-iccma -p DC-CO -f graph.af -a 3",
        allow_abbrev=False,
    )
    parser.add_argument("-p", metavar="PROBLEM", help="a task and a semantics, such as SE-PR")
    parser.add_argument("-f", metavar="FILE", help="the framework; - for standard input")
    parser.add_argument("-fo", metavar="FORMAT", help="its format; recognised if not given")
    parser.add_argument("-a", metavar="ARGUMENT", help="the argument that DC and DS ask about")
    parser.add_argument("--encoding", metavar="FILE.lp", help="use this one for the semantics")
    parser.add_argument("--problems", action="store_true", help="list the problems supported")
    parser.add_argument("--formats", action="store_true", help="list the formats supported")
    parser.add_argument("--threads", type=int, help="by default, one for each core, up to four")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="then exit with status 3")
    return parser


def respond(words: list[str] | None = None) -> None:
    """Answer one command line, by default this process's own."""
    given = _parser().parse_args(words)
    if given.problems:
        from pdgp.solving.iccma_problems import PROBLEMS

        print(f"[{','.join(PROBLEMS)}]")
    elif given.formats:
        print("[i23,af,apx,tgf,json,graphml]")
    elif all(value is None or value is False for value in vars(given).values()):
        print(f"pdgp {pdgp.__version__}\nThe pdgp maintainers")
    elif given.p is None or given.f is None:
        raise InputError("both -p and -f are needed", "as in: pdgp-iccma -p SE-PR -f graph.af")
    else:
        with time_limit(given.timeout):
            for line in _answer(given):
                print(visible(line), flush=True)


def _witness(members: Iterable[str]) -> str:
    return " ".join(["w", *members])


def _answer(given: argparse.Namespace) -> Iterator[str]:
    from pdgp.solving.iccma_problems import IccmaProblem, IccmaTask

    problem = IccmaProblem.named(given.p)
    if problem.needs_argument and given.a is None:
        raise InputError(f"{problem} asks about an argument", "name it with -a")
    framework, threads = pdgp.read_framework(given.f, given.fo), given.threads
    semantics = given.encoding or problem.semantics
    if problem.task is IccmaTask.COUNT:
        yield str(pdgp.count_extensions(framework, semantics, threads=threads))
    elif problem.needs_argument:
        ask = pdgp.credulous if problem.task is IccmaTask.CREDULOUS else pdgp.sceptical
        accepted, witness = ask(framework, given.a, semantics, threads=threads)
        yield "YES" if accepted else "NO"
        if witness is not None:
            yield _witness(witness)
    else:
        limit = 1 if problem.task is IccmaTask.SOME_EXTENSION else None
        found = map(_witness, pdgp.extensions(framework, semantics, limit=limit, threads=threads))
        yield next(found, "NO")
        yield from found


if __name__ == "__main__":
    main()
