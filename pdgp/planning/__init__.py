"""PDDL, timed plans, the plan checker, and calls to planners."""
