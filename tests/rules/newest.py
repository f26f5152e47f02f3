"""The games that new matches get. `support.py` has version 1, which the vectors were made for."""

from wordrace_game.rulebooks import RULEBOOKS
from wordrace_game.words import load_word_lists
from wordrace_shared.contracts.formats import NEWEST

UNSAID = RULEBOOKS[NEWEST.rules]().games["unsaid"]
SUIT_SPELL = RULEBOOKS[NEWEST.rules]().games["suit_spell"]
LISTS = load_word_lists("v2")

assert LISTS.sha256 == RULEBOOKS[NEWEST.rules]().words_hash, "name the newest edition above"
