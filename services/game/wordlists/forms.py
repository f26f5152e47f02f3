"""Spells the forms that a word might have. Only a dictionary can say which of them exist."""

import re

PREFIXES = ("de", "mis", "non", "out", "over", "pre", "re", "sub", "un", "up")
SUFFIXES = ("able", "ful", "ish", "less", "like", "ly", "ness", "y")


def plurals(word: str) -> set[str]:
    """Also the third person of a verb."""
    if re.search("(s|x|z|sh)$", word):
        return {word + "es"}
    if re.search("[^aeiou]y$", word):
        return {word[:-1] + "ies"}
    return {word + "s", word + "es"} if word.endswith(("o", "ch")) else {word + "s"}


def tenses(word: str) -> set[str]:
    return _with_suffix(word, "ed") | _with_suffix(word, "ing")


def inflections(word: str) -> set[str]:
    return plurals(word) | tenses(word) | _with_suffix(word, "er") | _with_suffix(word, "est")


def derivatives(word: str) -> set[str]:
    suffixed = {form for suffix in SUFFIXES for form in _with_suffix(word, suffix)}
    return suffixed | {prefix + word for prefix in PREFIXES}


def _with_suffix(word: str, suffix: str) -> set[str]:
    if re.search("[^aeiou]y$", word) and suffix[0] not in "iy":
        return {word[:-1] + "i" + suffix}
    if suffix[0] not in "aeiy":
        return {word + suffix}
    if word.endswith("e"):
        return {word[:-1] + suffix, word + suffix}
    if re.search("[aeiou][^aeiouwxy]$", word):
        return {word + suffix, word + word[-1] + suffix}
    return {word + suffix}
