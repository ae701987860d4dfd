"""What PDGP's moves say: between their terms, and a scenario's facts and plans."""
