"""Runs deploy/ with no container engine. docs/cluster.md says what that shows, and what it can't.

A `Host` types the manual's commands into a real shell. Its `docker` and `kubectl` are stand-ins,
which have the real tools read the files, and then run each container under bubblewrap.
"""
