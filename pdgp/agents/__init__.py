"""Agents that argue by themselves: their strategies, and simulating their dialogues."""
