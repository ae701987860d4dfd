"""Asking a planner for plans, and steering it by rewriting its task."""
