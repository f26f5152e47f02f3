"""What commands and queries have in common: each names the type of its reply."""

from functools import cache
from typing import Any, Generic, TypeVar, get_args

from msgspec import Struct

Reply = TypeVar("Reply")


class Request(Struct, Generic[Reply], frozen=True, tag_field="type"):
    """Subclass it as `class GetThing(Request[Thing], tag="GetThing")`.

    The tag is what travels, and services of two releases meet during an upgrade. So a class may be
    renamed, but its tag and its fields' names may not, and a new field needs a default.
    """


@cache
def _reply_type(kind: type) -> Any:
    (reply,) = get_args(vars(kind)["__orig_bases__"][0])
    return reply


def reply_type(request: Request[Any]) -> Any:
    kind: type = type(request)
    return _reply_type(kind)
