"""What is stored once for the whole installation: its secret, and what it has switched on."""
