"""Real servers and services for tests."""
