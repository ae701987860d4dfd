"""pdgp's own deliberating agent, and simulating a deliberation."""
