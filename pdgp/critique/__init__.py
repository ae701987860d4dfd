"""Scenarios, proposals, critical questions, their compilation into frameworks, and verdicts."""
