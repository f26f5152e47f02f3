"""The games. Nothing here has IO, a clock or randomness of its own."""
