"""Exact quantities and times, and how they are read and printed."""

from __future__ import annotations

from decimal import Context, Decimal
from fractions import Fraction

from pdgp.support import limits
from pdgp.support.errors import InputError

Quantity = int | Fraction
Time = Decimal

EXACT = Context(prec=4 * limits.NUMBER_DIGITS)
"""Wide enough that no sum or difference of times is rounded."""

TOLERANCE = Decimal("0.001")
"""How far a step's duration may be from what its action allows."""

_ROUNDED = Context(prec=15)


def time_of(text: str) -> Time:
    if len(text) > limits.NUMBER_DIGITS:
        raise InputError(f"a number is longer than {limits.NUMBER_DIGITS} digits")
    return Decimal(text)


def quantity_of(time: Time) -> Quantity:
    numerator, denominator = time.as_integer_ratio()
    return numerator if denominator == 1 else Fraction(numerator, denominator)


def to_time(quantity: Quantity) -> Time:
    """The nearest time with 15 significant digits."""
    return _ROUNDED.divide(quantity.numerator, quantity.denominator)


def show(number: Quantity | Time) -> str:
    """A number in plain decimal notation: exact if its digits end, and otherwise to 15 digits.

    >>> show(Decimal("20.000")), show(Fraction(1, 8))
    ('20', '0.125')
    """
    if isinstance(number, int | Fraction):
        numerator, denominator = number.as_integer_ratio()
        ends = 10**limits.NUMBER_DIGITS % denominator == 0
        number = EXACT.divide(numerator, denominator) if ends else to_time(number)
    return f"{number.normalize(EXACT):f}"


def rounded(amount: Quantity) -> str:
    """An amount for people to read: exact where that is short, and otherwise to 10 digits.

    >>> rounded(1250000), rounded(Fraction(1, 3))
    ('1,250,000', '0.3333333333')
    """
    if amount.denominator == 1:
        return f"{amount.numerator:,}"
    return f"{Context(prec=10).divide(amount.numerator, amount.denominator):,f}"
