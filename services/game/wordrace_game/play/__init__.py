"""Stored matches: loading them, making moves in them, and telling their viewers."""
