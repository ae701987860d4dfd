"""Value-based frameworks over every order of values at once."""
