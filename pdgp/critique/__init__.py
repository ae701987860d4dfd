"""Proposals, and the critical questions by which an agent examines one."""
