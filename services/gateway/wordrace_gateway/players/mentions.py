"""Finds every player in a reply, by following the reply's type to wherever it has a `Player`.

Replies are passed on as plain JSON, and not decoded into their types. That keeps any field that
this gateway doesn't know of, such as one from a newer game service.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from wordrace_shared.wire.players import Player

Document = dict[str, Any]
# Each step is a key, or None for every item of a list and every value of a mapping.
Path = tuple[str | None, ...]


def players_in(document: Any, kind: Any) -> list[Document]:
    """The players' own objects, so that the caller can write names into them."""
    found = []
    for path in paths_to_players(kind):
        values = [document]
        for step in path:
            values = [inner for value in values for inner in _follow(value, step)]
        # A union's other members may have anything at the same path.
        found += [value for value in values if isinstance(value, dict) and "id" in value]
    return found


def decode_for_names(reply: bytes, kind: Any) -> Document:
    """A large object, of which only the fields that can hold a player are decoded."""
    fields: Document = msgspec.json.decode(reply, type=dict[str, msgspec.Raw])
    named = {path[0] for path in paths_to_players(kind)}
    return {key: msgspec.json.decode(raw) if key in named else raw for key, raw in fields.items()}


def _follow(value: Any, step: str | None) -> list[Any]:
    if not isinstance(value, dict):
        return value if step is None and isinstance(value, list) else []
    return list(value.values()) if step is None else [value.get(step)]


@cache
def paths_to_players(kind: Any) -> tuple[Path, ...]:
    """A type must not hold itself."""
    return tuple(dict.fromkeys(_paths(inspect.type_info(kind), ())))


def _paths(kind: inspect.Type, path: Path) -> Iterator[Path]:
    inner: list[tuple[inspect.Type, Path]] = []
    match kind:
        case inspect.StructType() if issubclass(kind.cls, Player):
            yield path
        case inspect.StructType():
            inner = [(field.type, (*path, field.encode_name)) for field in kind.fields]
        case inspect.CollectionType():
            inner = [(kind.item_type, (*path, None))]
        case inspect.TupleType():
            inner = [(item, (*path, None)) for item in kind.item_types]
        case inspect.DictType():
            inner = [(kind.value_type, (*path, None))]
        case inspect.UnionType():
            inner = [(member, path) for member in kind.types]
        case inspect.Metadata():
            inner = [(kind.type, path)]
    for each in inner:
        yield from _paths(*each)
