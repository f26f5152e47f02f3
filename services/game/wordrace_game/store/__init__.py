"""Loads, decides, appends and retries, with a cache in front, for any aggregate."""
