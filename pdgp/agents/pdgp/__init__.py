"""pdgp's own PDGP agent: its policies, its strategies, and simulating a dialogue."""
