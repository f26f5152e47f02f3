"""Suit Spell: spell a word with lettered cards that also make a poker hand."""
