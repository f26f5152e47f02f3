"""The leaderboard service: projections of the log, and queries on them."""
