"""Backups: the streams' messages and the gateway's tables. Projections are made again."""
