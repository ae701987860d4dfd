"""Temporal defeasible logic programming (t-DeLP): its language, arguments and warrant."""
