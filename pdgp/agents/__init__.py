"""Agents that play by themselves: one runner, and a package for each protocol."""
