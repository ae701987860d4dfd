"""The catalogue of critical questions, and the test behind each."""
