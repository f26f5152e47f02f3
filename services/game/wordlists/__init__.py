"""Builds the second edition of the word lists. `wordrace_game/words/README.md` says how."""
