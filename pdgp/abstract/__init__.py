"""Argumentation frameworks and audiences, as immutable values."""

from pdgp.abstract.audience import Audience
from pdgp.abstract.frameworks import (
    CollectiveFramework,
    ExtendedFramework,
    Framework,
    Numbered,
    ValueFramework,
)
from pdgp.abstract.graph import Graph, Ints, Mask

__all__ = [
    "Audience",
    "CollectiveFramework",
    "ExtendedFramework",
    "Framework",
    "Graph",
    "Ints",
    "Mask",
    "Numbered",
    "ValueFramework",
]
