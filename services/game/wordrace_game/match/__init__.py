"""A match of any game: its state, decisions and views. Pure, like the rules."""
