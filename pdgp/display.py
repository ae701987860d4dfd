"""The one hook by which results show themselves in a notebook."""

from __future__ import annotations

from importlib import import_module


class Displayable:
    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> object:
        return import_module("pdgp.render.notebook").mimebundle(self)
