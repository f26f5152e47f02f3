"""Runs tournaments: stores them, starts and collects their rounds, and follows them live."""
