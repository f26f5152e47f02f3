"""Reads SCOWL, word-list and wordfreq, and refuses any version but the pinned one."""

import hashlib
import importlib
import importlib.metadata
import re
import tarfile
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

SCOWL_VERSION = "2020.12.07"
SCOWL_SHA256 = "a6b5c4e605327e130bb61a265515be0c4744f6970236d2515af74ec8965ccfb4"
WORD_LIST_VERSION = "4.1.0"
WORD_LIST_SHA256 = "2df02fa8ed82d465482ae40c4f9cb52a713baa1d3bfdce1acb2a5fe30420eea8"
WORDFREQ_VERSION = "3.1.1"

# SCOWL keeps names and abbreviations apart from its `-words` files, which are all that is read.
MAIN_SPELLINGS = ("english", "american", "british", "british_z")
VARIANT_SPELLINGS = ("variant_1", "british_variant_1", "variant_2", "british_variant_2")
SIZES = (10, 20, 35, 40, 50, 55, 60, 70, 80)
# A variant spelling is never everyday on SCOWL's word alone.
SMALLEST_VARIANT_SIZE = 55
UNLISTED = 100

PLAYABLE = re.compile("[a-z]{3,7}")


class BuildError(Exception):
    """A source or a decision that the lists can't be built from."""


@dataclass(frozen=True)
class Sources:
    """Only words of 3 to 7 plain letters."""

    sizes: Mapping[str, int]
    word_list: frozenset[str]
    frequencies: Mapping[str, float]

    def size(self, word: str) -> int:
        """The smallest SCOWL list with the word: 10 is the commonest words, 80 the rarest."""
        return self.sizes.get(word, UNLISTED)

    def zipf(self, word: str) -> float:
        """3 is once in a million words, and 0 is a word that wordfreq lacks."""
        return self.frequencies.get(word, 0)


def read_sources(scowl: Path, word_list: Path) -> Sources:
    return Sources(_read_scowl(scowl), _read_word_list(word_list), _read_wordfreq())


def _read_scowl(folder: Path) -> dict[str, int]:
    sizes: dict[str, int] = {}
    digest = hashlib.sha256()
    for spelling in MAIN_SPELLINGS + VARIANT_SPELLINGS:
        for size in SIZES:
            content = (folder / f"{spelling}-words.{size}").read_bytes()
            digest.update(content)
            counted = size if spelling in MAIN_SPELLINGS else max(size, SMALLEST_VARIANT_SIZE)
            for word in _playable(content):
                sizes[word] = min(counted, sizes.get(word, UNLISTED))
    if digest.hexdigest() != SCOWL_SHA256:
        raise BuildError(f"{folder} is not Debian's scowl {SCOWL_VERSION}")
    return sizes


def _read_word_list(tarball: Path) -> frozenset[str]:
    try:
        with tarfile.open(tarball) as archive:
            member = archive.extractfile("package/words.txt")
            content = member.read() if member else b""
    except (tarfile.TarError, KeyError):
        content = b""
    if hashlib.sha256(content).hexdigest() != WORD_LIST_SHA256:
        raise BuildError(f"{tarball} is not what `npm pack word-list@{WORD_LIST_VERSION}` makes")
    return frozenset(_playable(content))


def _read_wordfreq() -> dict[str, float]:
    try:
        version = importlib.metadata.version("wordfreq")
    except importlib.metadata.PackageNotFoundError:
        version = None
    if version != WORDFREQ_VERSION:
        raise BuildError(f"the build needs wordfreq=={WORDFREQ_VERSION}")
    # Imported by name, so that the project type-checks without having it installed.
    wordfreq = importlib.import_module("wordfreq")
    return {
        word: wordfreq.zipf_frequency(word, "en", "large")
        for word in wordfreq.iter_wordlist("en", "large")
        if PLAYABLE.fullmatch(word)
    }


def _playable(content: bytes) -> list[str]:
    letters = unicodedata.normalize("NFD", content.decode(errors="replace"))
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return [word for word in unaccented.split() if PLAYABLE.fullmatch(word)]
