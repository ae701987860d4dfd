"""PDDL domains, problems and plans: what they hold, and reading and writing them."""
