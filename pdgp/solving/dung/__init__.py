"""Dung frameworks: what can be settled without search, and how to split the rest."""
