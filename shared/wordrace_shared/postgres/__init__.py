"""Connecting to PostgreSQL, the pool, and the one migration runner."""
