"""Agents with their beliefs, evidence, values and plans, and the file that describes them."""
