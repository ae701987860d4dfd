"""Changing a plan as little as will make it valid."""
