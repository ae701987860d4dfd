"""Concession functions: what a seller asks once it is shown a better offer."""

from __future__ import annotations

from collections.abc import Callable

Concession = Callable[[int, int, int], int]
"""From the least that it can take, its price, and the price that would tie, to its new price.

A price that is no lower, or is under the least, counts as no concession.
"""

CONCESSIONS: dict[str, Concession] = {
    "undercut": lambda least, price, tie: tie - 1,
    "gradually": lambda least, price, tie: (least + price) // 2,
    "never": lambda least, price, tie: price,
}
"""By name. Add to it to use one of your own in a file."""
