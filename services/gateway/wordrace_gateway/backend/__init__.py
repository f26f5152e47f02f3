"""What the gateway talks to: the other services, its database and the other gateways."""
