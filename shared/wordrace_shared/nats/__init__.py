"""Everything that speaks to NATS: the connection, requests and JetStream."""
