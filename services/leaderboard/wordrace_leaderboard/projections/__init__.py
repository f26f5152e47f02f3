"""Turns entries into rows. The result is the same in any order between partitions."""
