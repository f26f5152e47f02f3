"""What the OpenAPI document cannot learn from the handlers' annotations."""

from litestar.openapi.spec import (
    Components,
    OpenAPI,
    OpenAPIMediaType,
    OpenAPIResponse,
    OpenAPIType,
    Parameter,
    Reference,
    RequestBody,
    Schema,
    SecurityScheme,
)

from wordrace_shared.contracts.games import GAMES
from wordrace_shared.wire.matches import NewMatch, QuickMatch
from wordrace_shared.wire.service import Problem
from wordrace_shared.wire.tournaments import NewRound

from .problems import MEDIA_TYPE
from .routes.previews import PREVIEWS

_PROBLEM = Schema(
    title="Problem",
    description=Problem.__doc__,
    type=OpenAPIType.OBJECT,
    required=list(Problem.__struct_fields__),
    properties={
        field: Schema(type=OpenAPIType.INTEGER if field == "status" else OpenAPIType.STRING)
        for field in Problem.__struct_fields__
    },
)


def components(cookie_name: str) -> Components:
    return Components(
        security_schemes={
            "bearer": SecurityScheme(type="http", scheme="bearer"),
            "cookie": SecurityScheme(type="apiKey", security_scheme_in="cookie", name=cookie_name),
        },
    )


def complete(document: OpenAPI) -> None:
    _describe_problems(document)
    _mend_tuples(document)
    _name_the_games(document)
    _describe_previews(document)
    register = (document.paths or {})["/api/v1/players"].post
    if register and isinstance(register.request_body, RequestBody):
        register.request_body.required = False


def _name_the_games(document: OpenAPI) -> None:
    """The wire types take any slug, so that a new game changes none of them."""
    levels = dict.fromkeys(level for game in GAMES.values() for level in game.levels)
    for body in (NewMatch, QuickMatch, NewRound):
        fields = document.components.schemas[body.__name__].properties or {}
        fields["game"] = Schema(type=OpenAPIType.STRING, enum=list(GAMES))
        fields["level"] = Schema(type=[OpenAPIType.STRING, OpenAPIType.NULL], enum=[*levels, None])


def _describe_previews(document: OpenAPI) -> None:
    operation = (document.paths or {})["/api/v1/matches/{match_id}/preview"].get
    assert operation is not None and operation.parameters is not None
    operation.parameters += [
        Parameter(
            name=each.parameter,
            param_in="query",
            schema=Schema(type=OpenAPIType.STRING),
            description=f"For its own game: {each.wanted}.",
            required=len(PREVIEWS) == 1,
        )
        for each in PREVIEWS
    ]


def _mend_tuples(document: OpenAPI) -> None:
    """Litestar can read the dots of `tuple[X, ...]` as a second type, which anything matches."""
    for schema in document.components.schemas.values():
        for field in (schema.properties or {}).values():
            items = field.items if isinstance(field, Schema) else None
            if isinstance(items, Schema) and items.one_of:
                items.one_of = [choice for choice in items.one_of if choice.to_schema()]


def _describe_problems(document: OpenAPI) -> None:
    """Puts problem documents in the place of Litestar's own form of error."""
    document.components.schemas["Problem"] = _PROBLEM
    content = {MEDIA_TYPE: OpenAPIMediaType(schema=Reference("#/components/schemas/Problem"))}
    for path, item in (document.paths or {}).items():
        for operation in (item.get, item.post, item.put, item.patch, item.delete):
            if operation is None or operation.responses is None:
                continue
            responses = operation.responses
            # Litestar gives a body to any `Response`, even one that only sets a cookie.
            if isinstance(empty := responses.get("204"), OpenAPIResponse):
                empty.content = None
            if path == "/readyz":
                responses["503"] = responses["200"]
            elif path.startswith("/api/"):
                responses.pop("400", None)
                responses["4XX"] = OpenAPIResponse("Refused, and nothing changed.", content=content)
                responses["503"] = OpenAPIResponse("No answer in time. Try again.", content=content)
