"""How a match comes about: challenges, rematches, quick match and house bots."""
