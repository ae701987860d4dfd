"""pdgp's own negotiating agent, and simulating a negotiation."""
