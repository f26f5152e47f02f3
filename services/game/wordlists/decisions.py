"""Reads the decisions in `data/`, which overrule the sources."""

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from .sources import PLAYABLE, BuildError

DATA = Path(__file__).parent / "data"
VERDICTS = ("everyday", "valid", "refused", "offensive")


@dataclass(frozen=True)
class Decisions:
    everyday: frozenset[str]
    valid: frozenset[str]
    refused: frozenset[str]
    offensive: frozenset[str]
    # British, then American.
    spellings: tuple[tuple[str, str], ...]
    daily: frozenset[str]

    @property
    def barred(self) -> frozenset[str]:
        return self.refused | self.offensive

    @property
    def decided(self) -> frozenset[str]:
        return self.everyday | self.valid | self.barred


def read_decisions(folder: Path = DATA) -> Decisions:
    words = {
        name: frozenset(word for (word,) in _rows(folder / f"{name}.txt", width=1))
        for name in (*VERDICTS, "daily")
    }
    for one, other in combinations(VERDICTS, 2):
        if both := words[one] & words[other]:
            raise BuildError(f"in both {one}.txt and {other}.txt: {' '.join(sorted(both))}")
    pairs = _rows(folder / "spellings.txt", width=2)
    return Decisions(**words, spellings=tuple((british, american) for british, american in pairs))


def _rows(path: Path, width: int) -> list[list[str]]:
    lines = path.read_text("ascii").splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    for row in rows:
        if len(row) != width or not all(PLAYABLE.fullmatch(word) for word in row):
            raise BuildError(f"{path.name} has a bad line: {' '.join(row)!r}")
    return rows
