"""The Planning Dialogue Game Protocol (Medellin-Gasque's thesis, Chapter 4)."""
