"""Clubs: their rows, who may read them, and how their changes reach their tournaments.

A transaction locks players before clubs, and several of either in the order of their ids.
"""
