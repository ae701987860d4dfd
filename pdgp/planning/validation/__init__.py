"""Running a plan: its faults, its history, and what supports each step."""
