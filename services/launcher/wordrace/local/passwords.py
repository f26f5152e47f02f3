"""Passwords for the local servers."""

import secrets


def new_password() -> str:
    # nats-server parses a variable's value, and would take a leading digit for a number.
    return "w" + secrets.token_hex(24)
