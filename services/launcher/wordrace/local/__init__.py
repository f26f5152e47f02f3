"""A real nats-server, a real PostgreSQL and the three services, as processes on this machine."""
