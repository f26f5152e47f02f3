"""A tournament's state and its table, which the game and leaderboard services must agree on."""
