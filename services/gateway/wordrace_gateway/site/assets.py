"""The files of static/, held in memory under one path that changes whenever any of them does.

Modules import each other by relative paths, so a page can only ever load one release's files.
"""

import gzip
import hashlib
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

STATIC = Path(__file__).parent.parent / "static"
STYLESHEET = "css/site.css"
# The sheets in any css/screen/ folder, which only the big screen and the overlay load.
SCREEN_STYLESHEET = "css/screen.css"
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".webmanifest": "application/manifest+json",
    ".woff2": "font/woff2",
}
ALREADY_COMPRESSED = {".png", ".woff2"}
_STATIC_IMPORT = re.compile(r'^(?:import|export|\})[^"\n]* from "(\.[^"]+)";$', re.MULTILINE)
_LINES_OF_COMMENT = re.compile(r"^ *(?://.*|/\*(?:[^*]|\*(?!/))*\*/)$", re.MULTILINE)


@dataclass(frozen=True)
class Asset:
    media_type: str
    body: bytes
    gzipped: bytes | None


@dataclass(frozen=True)
class Assets:
    release: str
    files: dict[str, Asset]

    @property
    def root(self) -> str:
        return f"/assets/{self.release}"

    def text(self, name: str) -> str:
        return self.files[name].body.decode()

    def modules(self, *entries: str) -> list[str]:
        """These modules and all that they import at once, for a page to fetch in parallel."""
        found = [entry for entry in entries if entry in self.files]
        for name in found:
            for relative in _STATIC_IMPORT.findall(self.text(name)):
                imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
                if imported not in found:
                    found.append(imported)
        return found


def without_comments(source: str) -> str:
    """Empties the lines that hold only a comment. The numbers of the lines stay as they were."""
    bare = _LINES_OF_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), source)
    # A template that runs over several lines could hold text that looks like a comment.
    return source if any(line.count("`") % 2 for line in bare.splitlines()) else bare


def load_assets(folder: Path = STATIC) -> Assets:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in MEDIA_TYPES)
    bodies = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    for name, body in bodies.items():
        if name.endswith((".css", ".js")):
            bodies[name] = without_comments(body.decode()).encode()
    # In the order of their paths, which puts the games' own sheets after those in css/.
    sheets = [name for name in bodies if name.endswith(".css")]
    for bundle, for_screen in ((STYLESHEET, False), (SCREEN_STYLESHEET, True)):
        parts = [name for name in sheets if ("css/screen/" in name) == for_screen]
        bodies[bundle] = b"\n".join(bodies.pop(name) for name in parts)
    digest = hashlib.sha256()
    files = {}
    for name, body in bodies.items():
        digest.update(f"{name}:{len(body)}:".encode() + body)
        suffix = Path(name).suffix
        gzipped = None if suffix in ALREADY_COMPRESSED else gzip.compress(body, mtime=0)
        files[name] = Asset(MEDIA_TYPES[suffix], body, gzipped)
    return Assets(digest.hexdigest()[:12], files)
