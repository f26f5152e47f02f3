"""What the services agree on: the wire format, the log's events and the adapters."""
