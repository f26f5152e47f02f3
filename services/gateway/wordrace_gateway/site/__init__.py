"""Serves the web client: its one page, link previews and content-hashed assets."""

from .routes import site_routes

__all__ = ["site_routes"]
