"""What the log knows of a player, apart from their matches."""
