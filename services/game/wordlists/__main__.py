"""The command: writes `words/v2`, or compares it with what it would write."""

import argparse
import sys
from pathlib import Path

from .checks import Edition, check
from .decisions import read_decisions
from .racks import racks_of
from .selection import familiar_words, valid_words
from .sources import BuildError, Sources, read_sources

WORDS = Path(__file__).parent.parent / "wordrace_game" / "words"


def build(sources: Sources) -> dict[str, bytes]:
    decisions = read_decisions()
    earlier = Edition(valid=_first_edition("words"), familiar=_first_edition("familiar"))
    familiar = familiar_words(sources, decisions)
    valid = valid_words(sources, decisions, familiar, earlier.valid)
    check(sources, decisions, earlier, Edition(valid, familiar))
    lists = {
        "words.txt": sorted(valid),
        "familiar.txt": sorted(familiar),
        "daily.txt": sorted(decisions.daily),
        "racks.txt": sorted(racks_of(familiar)),
    }
    return {name: "".join(f"{word}\n" for word in words).encode() for name, words in lists.items()}


def _first_edition(name: str) -> set[str]:
    return set((WORDS / "v1" / f"{name}.txt").read_text("ascii").split())


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m wordlists", description="Build words/v2.")
    parser.add_argument("word_list", type=Path, help="the tarball of npm's word-list")
    parser.add_argument(
        "--scowl", type=Path, default=Path("/usr/share/dict/scowl"), help="default: %(default)s"
    )
    parser.add_argument("--out", type=Path, default=WORDS / "v2", help="default: words/v2")
    parser.add_argument(
        "--check", action="store_true", help="write nothing; fail if a file differs"
    )
    arguments = parser.parse_args()
    try:
        files = build(read_sources(arguments.scowl, arguments.word_list))
        differing = []
        for name, content in files.items():
            path = arguments.out / name
            if not arguments.check:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            elif path.read_bytes() != content:
                differing.append(name)
            print(f"{name}: {len(content.splitlines()):,} entries")
        if differing:
            raise BuildError(f"not what the sources and decisions give: {' '.join(differing)}")
    except (BuildError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
