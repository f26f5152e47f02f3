"""How to say what doesn't hold."""

import json

_MAX_QUOTED = 80


class Disproved(Exception):
    """The first thing in a record that doesn't hold."""


def expect(name: str, given: object, found: object) -> None:
    if given != found:
        raise Disproved(f"Its {name} is given as {quoted(given)}, but is {quoted(found)}.")


def quoted(value: object) -> str:
    """The file's own text must not reach a terminal as it is."""
    return json.dumps(value)[:_MAX_QUOTED]


def quoted_name(name: str) -> str:
    """A name in any script stays readable, unless something in it could steer a terminal."""
    return json.dumps(name, ensure_ascii=not name.isprintable())[:_MAX_QUOTED]
