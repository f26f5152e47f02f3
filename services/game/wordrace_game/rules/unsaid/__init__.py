"""Unsaid: drop letters into seven columns, and words clear."""
