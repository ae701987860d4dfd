"""How results show themselves: printed, in a notebook, and as records."""

from __future__ import annotations

from importlib import import_module


class Displayable:
    # Rendering sits above every package that makes results, so it is imported only on use.

    """A base for results that print as their command would, and show themselves in a notebook."""

    def __repr__(self) -> str:
        return str(import_module("pdgp.render.notebook").text(self))

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> object:
        return import_module("pdgp.render.notebook").mimebundle(self)


class Tabular(Displayable):
    """A result that can also be given as the rows of a table."""

    def records(self) -> list[dict[str, object]]:
        """Flat rows of plain values, as `pandas.DataFrame` and `csv.DictWriter` take them."""
        return list(import_module("pdgp.render.notebook").records(self))
