"""The gateway: HTTP, sockets, identity and limits."""
