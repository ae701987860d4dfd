"""Negotiation, in which agents trade services to reach their own goals."""
