"""The log that aggregates are stored in: its interface, over JetStream and in memory."""
