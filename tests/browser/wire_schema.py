"""Prints the JSON Schema of every wire struct. `npm run check` makes the client's types from it."""

import importlib
import json
import pkgutil

import msgspec

from wordrace_shared import wire
from wordrace_shared.wire.frames import Frame
from wordrace_shared.wire.moves import Move
from wordrace_shared.wire.tournaments import TournamentFrame

UNIONS = {"Frame": Frame, "Move": Move, "TournamentFrame": TournamentFrame}


def wire_schema():
    modules = [
        importlib.import_module(f"{wire.__name__}.{module.name}")
        for module in pkgutil.iter_modules(wire.__path__)
    ]
    structs = [
        value
        for module in modules
        for name, value in vars(module).items()
        if isinstance(value, type)
        and issubclass(value, msgspec.Struct)
        and value.__module__ == module.__name__
        and not name.startswith("_")
    ]
    schemas, definitions = msgspec.json.schema_components([*UNIONS.values(), *structs])
    for definition in definitions.values():
        for field in definition.get("properties", {}).values():
            if field == {"type": "object"}:
                field["tsType"] = "{[key: string]: any}"
    unions = dict(zip(UNIONS, schemas, strict=False))
    return {"title": "Wire", "type": "object", "$defs": definitions | unions}


if __name__ == "__main__":
    print(json.dumps(wire_schema()))
