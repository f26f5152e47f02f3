"""The fault run. docs/faults.md describes it."""
