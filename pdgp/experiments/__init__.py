"""Solver benchmarks, and the runner that carries out their jobs."""
