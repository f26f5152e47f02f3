"""Follows the log, and commits each entry to the projections exactly once."""
