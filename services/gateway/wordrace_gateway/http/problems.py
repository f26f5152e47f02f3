"""Every HTTP error, as a problem document (RFC 9457)."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

import msgspec
import structlog
from litestar import Request, Response
from litestar.exceptions import HTTPException

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.wire.service import Problem

from .. import metrics
from ..limits import MAX_BODY_BYTES, RateLimited

MEDIA_TYPE = "application/problem+json"

_BY_STATUS = {
    404: ("not_found", "There is no such route. /schema/openapi.json lists them."),
    405: ("method_not_allowed", "This route takes another method. See /schema/openapi.json."),
    413: ("too_large", f"Send a body of at most {MAX_BODY_BYTES // 1024} KB."),
}

log = structlog.get_logger()


def _rendered(refusal: Refusal) -> tuple[bytes, dict[str, str]]:
    """The body and its headers."""
    metrics.REFUSALS.labels(refusal.code).inc()
    headers = {"cache-control": "no-store"}
    if isinstance(refusal, RateLimited):
        headers["retry-after"] = str(refusal.wait_s)
    elif refusal.status == 503 or refusal.code == "rate_limited":
        headers["retry-after"] = "1"
    elif refusal.status == 401:
        headers["www-authenticate"] = "Bearer"
    title = HTTPStatus(refusal.status).phrase
    problem = Problem("about:blank", title, refusal.status, refusal.code, refusal.detail)
    return msgspec.json.encode(problem), headers


async def deny(scope: Any, send: Callable[[Any], Any], refusal: Refusal) -> None:
    """Answer a request or a handshake without Litestar."""
    body, headers = _rendered(refusal)
    headers["content-type"] = MEDIA_TYPE
    raw = [(name.encode(), value.encode()) for name, value in headers.items()]
    kind = "websocket.http" if scope["type"] == "websocket" else "http"
    await send({"type": f"{kind}.response.start", "status": refusal.status, "headers": raw})
    await send({"type": f"{kind}.response.body", "body": body})


def problem_response(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    if isinstance(error, Refusal):
        refusal = error
    elif isinstance(error, HTTPException) and error.status_code < 500:
        status = error.status_code
        refusal = Refusal(status, *_BY_STATUS.get(status, ("bad_request", _complaint(error))))
    else:
        route, match_id = request.scope.get("path_template"), request.path_params.get("match_id")
        log.error("request_failed", route=route, match_id=match_id, exc_info=error)
        refusal = Refusal(500, "internal_fault", "That failed on our side. Tell the site's host.")
    body, headers = _rendered(refusal)
    if isinstance(error, HTTPException):
        headers |= {name.lower(): value for name, value in (error.headers or {}).items()}
    return Response(body, status_code=refusal.status, media_type=MEDIA_TYPE, headers=headers)


def _complaint(error: HTTPException) -> str:
    if isinstance(error.extra, list) and error.extra:
        first = error.extra[0]
        reason = f"`{first.get('key')}`: {first.get('message')}"
    else:
        reason = error.detail
    return f"Mend this and send it again: {reason[:200]}."
