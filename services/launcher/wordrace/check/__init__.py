"""Finds out whether what is stored is whole, and names what is not."""
