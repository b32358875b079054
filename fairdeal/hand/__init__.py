"""Hand Saudi: cards, melds, turns, scoring and the computer player. Knows no hash. Private."""
