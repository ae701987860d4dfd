"""PDGP's rules as the thesis prints them, kept so that they can be audited."""
