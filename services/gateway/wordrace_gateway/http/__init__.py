"""The HTTP side: routes, the caller's identity, errors, OpenAPI and the sockets' handshake."""
