"""Partial-order planning with t-DeLP's arguments."""
