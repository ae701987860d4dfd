"""The commands `pdgp` and `pdgp-iccma`: thin shells over the library."""
