"""Who the players are: names, credentials, Pro, bans and erasure."""
