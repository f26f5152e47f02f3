"""Serves the web client: its one page, link previews and content-hashed assets."""

from .addresses import mended
from .routes import is_site_path, needs_look_up, site_routes

__all__ = ["is_site_path", "mended", "needs_look_up", "site_routes"]
