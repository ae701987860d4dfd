"""The content of PDGP's moves: converting between terms and a scenario's facts and plans."""
