"""The WebSockets. They bypass Litestar, and hold no task once they are open."""
