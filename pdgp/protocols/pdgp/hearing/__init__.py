"""From a PDGP dialogue to the arguments made in it, and verdicts on those alone."""
