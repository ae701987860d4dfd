"""Multi-party deliberation, in which replies form a tree under each proposal."""
