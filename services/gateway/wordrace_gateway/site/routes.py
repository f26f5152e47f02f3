"""The routes that serve the web client."""

import asyncio
import gzip
from collections.abc import Awaitable, Callable
from string import Template
from typing import Any
from urllib.parse import quote, unquote

from litestar import Request, Response, route
from litestar.exceptions import NotFoundException
from litestar.handlers import HTTPRouteHandler

from wordrace_shared.contracts.errors import Refusal
from wordrace_shared.contracts.ids import is_id
from wordrace_shared.runtime.public_url import PublicUrl
from wordrace_shared.wire.matches import Match

from .addresses import mended
from .assets import Asset, load_assets
from .pages import PAGES, content_security_policy, find_page, page_template, render_page
from .previews import SITE_PREVIEW, Preview, club_preview, match_preview

DescribeMatch = Callable[[str], Awaitable[Match | None]]
AnyRequest = Request[Any, Any, Any]
NameClub = Callable[[AnyRequest, str], Awaitable[str]]
# Raises a refusal for anyone else.
AdmitModerator = Callable[[AnyRequest], Awaitable[None]]

PREVIEW_TIMEOUT_S = 1.0
FOR_EVER = "public, max-age=31536000, immutable"
HEADERS = {"Vary": "Accept-Encoding", "X-Content-Type-Options": "nosniff"}
DOCUMENT_TYPES = {"text/html", "image/svg+xml"}
# Browsers look for these at addresses that stay the same from release to release.
UNVERSIONED = {
    "/favicon.ico": "icons/icon-192.png",
    "/manifest.webmanifest": "manifest.webmanifest",
    "/worker.js": "worker.js",
}


def is_site_path(path: str) -> bool:
    return path in UNVERSIONED or path.startswith("/assets/") or find_page(path)[0] is not None


def needs_look_up(path: str, public_url: PublicUrl) -> bool:
    """A match's or a club's page looks up its link preview, and the moderators' its caller."""
    if path.startswith("/assets/"):
        return False
    return mended(path, unquote(public_url.prefix)).startswith(("/m/", "/c/", "/admin"))


def site_routes(
    describe_match: DescribeMatch,
    name_club: NameClub,
    admit_moderator: AdmitModerator,
    public_url: PublicUrl,
) -> list[HTTPRouteHandler]:
    """For link previews, the callbacks give a match as strangers see it, and a code's club."""
    assets, prefix = load_assets(), public_url.prefix
    templates = {page: page_template(assets, page, public_url) for page in (*PAGES.values(), None)}
    manifest = Template(assets.text("manifest.webmanifest")).substitute(
        prefix=prefix, assets=prefix + assets.root
    )
    unversioned = {path: assets.files[name] for path, name in UNVERSIONED.items()} | {
        "/manifest.webmanifest": Asset("application/manifest+json", manifest.encode(), None)
    }

    # One route takes every path, because the router doesn't fall back from a partial match.
    @route(["/", "/{rest:path}"], http_method=["GET", "HEAD"], include_in_schema=False)
    async def site(request: AnyRequest) -> Response[bytes]:
        path = request.scope["path"]
        if path in unversioned:
            return _reply(request, unversioned[path], "no-cache")
        if asset := assets.files.get(path.removeprefix(f"{assets.root}/")):
            return _reply(request, asset, FOR_EVER)
        if path.startswith(("/api/", "/assets/")):
            raise NotFoundException(headers={"Cache-Control": "no-store"})
        asked, path = path, mended(path, unquote(prefix))
        page, about = find_page(path)
        # Under the prefix /games, only the browser knows whether it asked for /games or for home.
        meant = quote(path) if page and asked != "/" else ""
        origin = public_url.origin or str(request.base_url).rstrip("/")
        if "code" in about:
            preview = await _club_preview(name_club, request, about["code"])
        else:
            preview = await _preview(describe_match, about.get("match_id"))
        body = render_page(templates[page], preview, origin, prefix + quote(path), meant)
        html = Asset("text/html", body, gzip.compress(body, compresslevel=6))
        status = 200 if page else 404
        if page == "admin":
            try:
                await admit_moderator(request)
            except Refusal as refusal:
                status = max(refusal.status, 403)
        return _reply(request, html, "no-cache", status=status, page=page)

    return [site]


async def _preview(describe_match: DescribeMatch, match_id: str | None) -> Preview:
    if match_id is None or not is_id(match_id):
        return SITE_PREVIEW
    try:
        async with asyncio.timeout(PREVIEW_TIMEOUT_S):
            match = await describe_match(match_id)
    except (Refusal, TimeoutError):
        # The page itself says what is wrong, and keeps trying.
        return SITE_PREVIEW
    return match_preview(match) if match else SITE_PREVIEW


async def _club_preview(name_club: NameClub, request: AnyRequest, code: str) -> Preview:
    try:
        async with asyncio.timeout(PREVIEW_TIMEOUT_S):
            return club_preview(await name_club(request, code))
    except (Refusal, TimeoutError):
        return SITE_PREVIEW


def _reply(
    request: AnyRequest, asset: Asset, caching: str, status: int = 200, page: str | None = None
) -> Response[bytes]:
    headers = {**HEADERS, "Cache-Control": caching}
    if asset.media_type in DOCUMENT_TYPES:
        headers["Content-Security-Policy"] = content_security_policy(page)
        headers["Referrer-Policy"] = "same-origin"
    body = asset.body
    if asset.gzipped is not None and "gzip" in request.headers.get("accept-encoding", ""):
        body, headers["Content-Encoding"] = asset.gzipped, "gzip"
    return Response(body, status_code=status, media_type=asset.media_type, headers=headers)
