"""Concession functions: what a seller asks once it is shown a better offer."""

from __future__ import annotations

from collections.abc import Callable

Concession = Callable[[int, int, int], int]
"""Gives the seller's new price from its reserve price, its current price, and the price that would
tie with the better offer.

A price that is no lower, or is under the reserve price, counts as no concession.
"""

CONCESSIONS: dict[str, Concession] = {
    "undercut": lambda least, price, tie: tie - 1,
    "gradually": lambda least, price, tie: (least + price) // 2,
    "never": lambda least, price, tie: price,
}
"""The concession functions by name. Add to it to use one of your own in a file."""
