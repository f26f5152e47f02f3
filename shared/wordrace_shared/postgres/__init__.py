"""The PostgreSQL pool, and the one migration runner."""
