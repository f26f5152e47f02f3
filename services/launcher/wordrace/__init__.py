"""Wordrace's command line, local servers and Python client."""
