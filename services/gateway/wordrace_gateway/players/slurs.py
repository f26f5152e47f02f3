"""A short, model-labelled list of English slurs. `wordrace admin rename` deals with the rest.

The words are in ROT13, so that nobody has to read them by accident. A word that is also a given
name or a surname in wide use is left out.
"""

import codecs
import re
import unicodedata

# No ordinary word or name holds one of these.
_ANYWHERE = "avttre snttbg jrgonpx gbjryurnq enturnq cbepuzbaxrl wvtnobb urvyuvgyre fvrturvy"
# These stand inside innocent words, such as Pakistan, spice and raccoon, so they count only whole.
_WHOLE = "avttn snt fcvp puvax cnxv genaal ergneq ornare qnexvr furznyr anmv uvgyre"
_INNOCENT = re.compile("snigger")
_DIGITS_AS_LETTERS = str.maketrans("013457@$!", "oieastasi")


def _pattern(words: str) -> str:
    """Any of the words, with its letters drawn out or not."""
    plain = codecs.decode(words, "rot13").split()
    runs = (re.finditer(r"(.)\1*", word) for word in plain)
    return "|".join("".join(f"{run[1]}{{{len(run[0])},}}" for run in word) for word in runs)


_anywhere = re.compile(_pattern(_ANYWHERE))
_whole = re.compile(f"(?:{_pattern(_WHOLE)})s?")


def has_slur(name: str) -> bool:
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).lower()
    for spelling in (parted, parted.translate(_DIGITS_AS_LETTERS)):
        words = re.findall(r"[^\W\d_]+", spelling)
        joined = "".join(words)
        if _anywhere.search(_INNOCENT.sub(" ", joined)):
            return True
        if any(_whole.fullmatch(word) for word in (*words, joined)):
            return True
    return False
