"""The client makes no address and no stored key that ignores the path of WORDRACE_PUBLIC_URL.

lib/site.js has the functions to use, and `h` and `set` put the prefix on an `href` or a `src`.
"""

import re

import pytest

from wordrace_gateway.site.assets import STATIC

ROOTED = r"""\s*["'`]/"""
TAKES_AN_ADDRESS = "fetch|WebSocket|EventSource|Worker|Audio|Request|sendBeacon|window\\.open"
# For each kind of file, what is forbidden, and the files whose job it is.
RULES = {
    ".js": {
        r"location\.(pathname|origin|host|href|assign|replace)|\blocation = ": {
            "js/lib/site.js",
            "js/lib/router.js",
        },
        r"history\.(push|replace)State": {"js/lib/router.js"},
        rf"\b({TAKES_AN_ADDRESS})\((?!\s*(prefixed|socketUrl)\()": {"worker.js"},
        r"\.(href|src|srcset|action) = (?!prefixed\()": set(),
        r"""setAttribute\(\s*["'](href|src|srcset|action)""": set(),
        rf"(\b(import|URL|register)\(|\b(from|import) |\b(action|srcset|poster):){ROOTED}": set(),
        r"""url\(["']?/|=["']/""": set(),
        r"(Storage\.\w+|locks\.request|BroadcastChannel)\((?!\s*storageKey\()|Storage\[": {
            "js/theme.js"
        },
    },
    ".css": {r"""(url\(\s*["']?|@import\s*["'])/""": set()},
    ".html": {r"""=\s*["']?/""": set()},
    ".webmanifest": {f":{ROOTED}": set()},
}


def faults(name, text):
    return [
        f"{name}: {found[0]}"
        for pattern, allowed in RULES.get("." + name.rpartition(".")[2], {}).items()
        if name not in allowed and (found := re.search(pattern, text))
    ]


def test_nothing_in_the_client_goes_round_the_prefix():
    sources = [path for path in STATIC.rglob("*") if path.suffix in RULES]
    assert {path.suffix for path in sources} == set(RULES)
    found = [faults(path.relative_to(STATIC).as_posix(), path.read_text()) for path in sources]
    assert list(filter(None, found)) == []


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("new.js", 'await fetch("/api/v1/today");'),
        ("new.js", "new WebSocket(address);"),
        ("new.js", "const link = `${location.origin}/m/${id}`;"),
        ("new.js", 'location = "/me";'),
        ("new.js", 'history.pushState(null, "", "/me");'),
        ("new.js", 'window.open("/rules");'),
        ("new.js", "image.src = address;"),
        ("new.js", 'link.setAttribute("href", "/me");'),
        ("new.js", 'h("form", { action: "/link" });'),
        ("new.js", 'import { h } from "/js/lib/dom.js";'),
        ("new.js", 'new URL("/icons/icon.svg", import.meta.url);'),
        ("new.js", 'localStorage.getItem("wordrace.sound");'),
        ("worker.js", 'const PAGE = `<a href="/">Home</a>`;'),
        ("new.css", ".flag { background: url(/icons/icon.svg); }"),
        ("index.html", '<a href="/rules">Rules</a>'),
        ("manifest.webmanifest", '"scope": "/",'),
    ],
)
def test_each_way_round_it_is_caught(name, line):
    assert faults(name, line)
