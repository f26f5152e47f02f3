"""The one HTML page, filled in for the address that it is served at."""

import re
from html import escape
from string import Template

from wordrace_shared.runtime.public_url import PublicUrl

from .assets import SCREEN_STYLESHEET, Assets
from .games import game_modules, shipped_games
from .previews import Preview

# Each address with its module in static/js/pages. static/js/routes.js has the same list.
PAGES = {
    r"/": "home",
    r"/m/(?P<match_id>[^/]+)": "match",
    r"/m/(?P<match_id>[^/]+)/replay": "replay",
    r"/c/(?P<code>[^/]+)": "club",
    r"/c/[^/]+/screen": "screen",
    r"/c/[^/]+/overlay": "overlay",
    r"/t/[^/]+": "tournament",
    r"/daily/[^/]+": "daily",
    r"/archive": "archive",
    r"/leaderboards": "leaderboards",
    r"/watch": "watch",
    r"/tv": "tv",
    r"/games": "games",
    r"/inbox": "inbox",
    r"/bots": "bots",
    r"/p/[^/]+": "profile",
    r"/me": "settings",
    r"/link": "link",
    r"/rules": "rules",
    r"/learn": "learn",
    r"/admin": "admin",
}

# The module of each game that a page will ask for, which is fetched along with the page's own.
PRELOADED_GAME_MODULES = {"home": "showcase", "rules": "rules", "learn": "lessons"}

# These pages only show what a spectator may see, and have nothing to click that changes anything.
FRAMED_PAGES = {"screen", "overlay"}

_POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self'",
        "font-src 'self'",
        "connect-src 'self'",
        "manifest-src 'self'",
        "worker-src 'self'",
        "base-uri 'none'",
        "form-action 'self'",
        # No string can become markup. The one policy names the service worker's script.
        "require-trusted-types-for 'script'",
        "trusted-types worker",
    ]
)


def content_security_policy(page: str | None) -> str:
    return f"{_POLICY}; frame-ancestors " + ("*" if page in FRAMED_PAGES else "'none'")


def find_page(path: str) -> tuple[str | None, dict[str, str]]:
    """The page at this path, if there is one, and the `match_id` or `code` that it is about."""
    for pattern, page in PAGES.items():
        if found := re.fullmatch(pattern, path):
            return page, found.groupdict()
    return None, {}


def page_template(assets: Assets, page: str | None, public_url: PublicUrl) -> Template:
    root = public_url.prefix + assets.root
    entries = ["js/main.js", f"js/pages/{page}.js"]
    if module := PRELOADED_GAME_MODULES.get(page or ""):
        entries += [f"js/games/{game}/{module}.js" for game in game_modules(assets)]
    modules = assets.modules(*entries)
    links = [f'<link rel="modulepreload" href="{root}/{name}">' for name in modules]
    if page in FRAMED_PAGES:
        # It is there for the first paint, so that a stream never shows the site's header.
        links.append(f'<link rel="stylesheet" href="{root}/{SCREEN_STYLESHEET}">')
    html = Template(assets.text("index.html"))
    # The result is a template in its turn, where a dollar sign in a title would start a name.
    games = escape(shipped_games(assets)).replace("$", "$$")
    return Template(
        html.safe_substitute(
            prefix=public_url.prefix,
            public_url=str(public_url),
            assets=root,
            links="\n".join(links),
            games=games,
        )
    )


def render_page(template: Template, preview: Preview, origin: str, path: str, meant: str) -> bytes:
    """`meant` is the path that the client should take for its own, if any."""
    return template.substitute(
        title=escape(preview.title),
        description=escape(preview.description),
        origin=escape(origin),
        path=escape(path),
        meant=escape(meant),
    ).encode()
