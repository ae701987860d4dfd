"""Logic programs in clingo: loading an encoding with a framework, and searching it."""
