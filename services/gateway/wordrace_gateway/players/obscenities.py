"""A model-labelled list of plain English obscenities. `wordrace admin rename` deals with the rest.

The words are in ROT13, as the slurs are. Most are short and stand inside real names, so each is
listed by how much must surround it before it counts. In doubt, a name is let through.
"""

import codecs
import re
from collections.abc import Iterator
from itertools import groupby

from . import letters

# These count wherever they stand in a word.
_ANYWHERE = """
    shpx cuhpx sphx shxlbh shxbss shxxre shxxvat spxlbh spxbss spxvat spxre zbgureshx phag ovgpu
    ovngpu juber chffl chffvrf nffubyr nefrubyr nffjvcr qhzonff ohyyfuvg ubefrfuvg qbtfuvg qvcfuvg
    ncrfuvg bsfuvg fuvgurnq fuvgubyr fuvgsnpr qvpxurnq qvpxsnpr pbpxfhpx qvpxfhpx fhpxzlqvpx
    fhpxzlpbpx oybjwbo unaqwbo evzwbo phzfubg phzfyhg tnatonat wrexbss obyybpxf qbhpuront cbeauho
    cbeafgne intvan gvggvrf znfgheong znfgreong skpx cbeabtencu fuvgubhfr pbpxzhapu rngnqvpx
    fhpxnqvpx
"""
# These count as a word, alone or run together with the companions below.
_WHOLE = """
    fuvg fuvgr fuvggl fuvggre fuvggvat fuvggrq fyhg fyhggl gjng jnax jnaxre jnaxvat cvff cvffrq
    cvffre cvffvat nff nefr nffung wnpxnff gvgf gvggl obbof obbovrf cravf cravfrf qvyqb wvmm pyvg
    pyvgbevf onfgneq oryyraq xabournq zvys cbeab jubevat spx shd fgsh cvffrf cvffva wvmmrq gjnggl
    nffrf nffzhapu ohggubyr ohggcyht onyyfnpx ahgfnpx wnpxbss shxre shxva shxxva shxjvg zbsb uragnv
"""
# These also count at the start of a word, if a consonant follows that no name has there.
_LEADING = "fuvg fyhg gjng cvff cravf qvyqb wvmm jnaxre"
# These are names or ordinary words too, so they count only next to a crude companion.
_AMBIGUOUS = "qvpx pbpx phz gvg nany nahf cbea"
# Of those, these also count when they are the whole name.
_ALONE = "pbpx phz nahf"
_CRUDE_BEFORE = (
    "ovt uhtr gval sng unvel yvzc zl lbhe fhpx fhpxf fhpxvat yvpx rng vybir tvnag znffvir"
)
_CRUDE_AFTER = """
    urnq snpr ubyr fhpx fhpxre fhpxvat yvpxre rngre zhapure jnq jrrq ont oerngu qhzcfgre fgnva cyht
    frk fyhg
"""
# Of those pairs, these are a plant or could be people.
_HARMLESS = "pbpxjrrq zlnany zlgvg snggvg gvgjrrq"
_COMPANIONS = """
    bad ball bat boy brain bucket cheese chicken clown cow crazy daddy dirty dog dumb filthy flaps
    for full game gamer girl good guy happy hard holy horny hot iam im juice kick king kiss lazy
    life lil little lol lord love lover machine man master me mega mom monkey monster mr mum nice no
    off official old pig player post poster real sexy show smart smelly stick storm stupid super the
    this total ugly ur wet you x
"""

# Real names and ordinary words that the rules above would catch.
_INNOCENT = re.compile(
    r"""
    scunthorpe | ^(?:as|da|de)?cunt(?:o|ar|apay|z)$
    | bitch(?=enko|e[kv]|ko|ik|uk)
    | ^(?:ba|bo|do|du|gra|gru|ku|l[jy]?u|ra|r[iy]|sa|tr[ei]|zu)bitch$
    | (?<=[dhrt]e)whore(?=[a-z]{2}) | whore(?=a[cdl]|member)
    | pussy(?=cat|foot|willow|toes) | [ei]n?vaginat | blatch | masterbatch
    | ^(?:twatts?|assess|aass|annus|tiits|pennis|batarse|mearse|manasses|moffo)$
    | ^(?:ass(?:im|iam|me|ur)|arseno|pissurno|cockx|shittim|tittles)$
    """,
    re.VERBOSE,
)
# The same, where only an accent tells the name from the word.
_INNOCENT_ACCENTED = re.compile(r"\b(?:fu\u010dk(?:o|a[nr])|anu[\u0161\u015b])\b", re.IGNORECASE)
# These spell nothing with a neighbour: Shi Tao, Wan King, Phuc K., T. Watt, FC Kings.
_NAMES_APART = """
    aas ank anker anu cun dil enis ennis fc fuk hen hite hites hitt hore hores huck hucks jac kin
    latch litt litts lut luts lutts mo nuss peni penni phuc shi shii tiit unt wan wann wat watt
    watts
"""

# A 1 is read as an l, which may stand for an i in its turn.
_DIGITS_AS_LETTERS = str.maketrans("0134578@$!|+", "oleastbasilt")
_MOST_DIGITS_AS_LETTERS = 4
_STAND_INS = {"i": "l", "u": "v"}
_LATIN_LETTER = re.compile(r"LATIN .*(?:LETTER|CAPITAL) ([A-Z]|KRA)\b")
# Stands for any letter of another script, which spells nothing but doesn't end a word.
_FOREIGN = "\u00fe"
_MOST_IN_A_RUN = 12
_MASK = "*"
_MASKS = re.compile(r"(?<=\w)[*#%?@]+(?=\w)|(?<=\bf)\*{3}|(?<=\bfu|\bsh)\*\*")


def _plain(words: str) -> list[str]:
    return codecs.decode(words, "rot13").split()


def _either(words: list[str]) -> str:
    return f"(?:{'|'.join(words)})"


def _disguised(words: str) -> str:
    """Any of the words, with letters drawn out, swapped for their like, or masked."""

    def run(letter: str, length: int) -> str:
        pattern = f"[{letter}{_MASK}]{{{length}}}{letter}*"
        return _either([pattern, _STAND_INS[letter]]) if letter in _STAND_INS else pattern

    spelled = (
        "".join(run(letter, len(list(same))) for letter, same in groupby(word))
        for word in _plain(words)
    )
    return f"(?=[a-z]){_either(list(spelled))}"


_company = _either(
    _COMPANIONS.split() + _plain(f"{_CRUDE_BEFORE} {_CRUDE_AFTER} {_WHOLE} {_AMBIGUOUS}")
)
_anywhere = re.compile(f"{_disguised(_ANYWHERE)}(?<!\\*)")
_leading = re.compile(f"{_disguised(_LEADING)}(?<!\\*)[bcdfgmnpqw][a-z]{{2}}")
_alone = re.compile(f"x*{_disguised(_ALONE)}s?x*")
_core = _either(
    [
        _disguised(_WHOLE),
        f"{_disguised(_ANYWHERE)}(?:er|ed|ing)?",
        f"{_either(_plain(_CRUDE_BEFORE))}{_disguised(_AMBIGUOUS)}",
        f"{_disguised(_AMBIGUOUS)}{_either(_plain(_CRUDE_AFTER))}",
    ]
)
_term = re.compile(f"{_core}s?")
_phrase = re.compile(f"{_company}*{_core}{_company}*s?")
_names_apart = frozenset(_NAMES_APART.split())
_harmless = frozenset(_plain(_HARMLESS))


def has_obscenity(name: str) -> bool:
    readings = {
        tuple(_INNOCENT.sub(_FOREIGN, word) for word in words) for words in set(_readings(name))
    }
    runs = {run for words in readings for run in _runs(words)}
    return any(map(_is_obscene, readings)) or any(map(_spells_phrase, runs))


def _readings(name: str) -> Iterator[tuple[str, ...]]:
    """The name as words, for each way of taking its capitals, digits and signs."""
    name = _INNOCENT_ACCENTED.sub(_FOREIGN, letters.normalized("NFC", name))
    bare = "".join(c for c in letters.normalized("NFKD", name) if not letters.is_accent(c))
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare)
    with_l = re.sub(r"I(?=[a-z])", "l", bare)
    for text in {"".join(map(_as_ascii, each)).lower() for each in (bare, parted, with_l)}:
        yield _words(text.replace(_MASK, " "))
        # A number that stands by itself is only a number, and one that ends a word may be.
        text = re.sub(r"(?<![a-z0-9@$])[0-9]{2,}(?![a-z0-9@$])", " ", text)
        text = re.sub(r"[0-9]{3,}", _unless_number, text)
        for kept in {text, re.sub(r"[0-9!]+(?![a-z0-9@$!])", " ", text)}:
            unmasked = kept.replace(_MASK, " ")
            masked = _masked(kept)
            yield _words(unmasked.translate(_DIGITS_AS_LETTERS))
            yield _words(masked.translate(_DIGITS_AS_LETTERS))


def _unless_number(digits: re.Match[str]) -> str:
    """Digits may fill in a word's letters. Many of them, or a word of digits alone, are chance."""
    spelled = _words(digits[0].translate(_DIGITS_AS_LETTERS))
    is_number = len(digits[0]) > _MOST_DIGITS_AS_LETTERS or any(map(_term.search, spelled))
    return " " if is_number else digits[0]


def _as_ascii(char: str) -> str:
    """Small capitals, boxed letters and struck ones become plain."""
    if char.isascii():
        return char
    if latin := _LATIN_LETTER.search(letters.title_of(char)):
        return latin[1][0]
    return _FOREIGN if letters.category(char)[0] == "L" else " "


def _masked(text: str) -> str:
    """Signs that hide letters become masks. An asterisk that only adorns a word is dropped."""
    hidden = {at for found in _MASKS.finditer(text) for at in range(*found.span())}
    return "".join(_MASK if at in hidden else c for at, c in enumerate(text.replace(_MASK, " ")))


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(f"[a-z{_MASK}{_FOREIGN}]+", text))


def _is_obscene(words: tuple[str, ...]) -> bool:
    return any(_anywhere.search(word) or _leading.match(word) for word in words) or (
        len(words) != 2 and bool(_alone.fullmatch("".join(words)))
    )


def _runs(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for start in range(len(words)):
        for end in range(start + 1, min(start + _MOST_IN_A_RUN, len(words)) + 1):
            yield words[start:end]


def _spells_phrase(run: tuple[str, ...]) -> bool:
    joined = "".join(run)
    if len(run) > 1 and (not _names_apart.isdisjoint(run) or _INNOCENT.fullmatch(joined)):
        return False
    # Two names can meet in almost anything, so two words must spell a term and no more.
    pattern = _term if len(run) == 2 else _phrase
    return joined not in _harmless and bool(pattern.fullmatch(joined))
