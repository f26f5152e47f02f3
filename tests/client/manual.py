"""The manual's example bots, and how the simulator's does: python -m tests.client.manual"""

import re
import statistics

from tests.support.environment import CHECKOUT
from wordrace import sim


def examples(page):
    return re.findall(r"(?s)```python\n(.*?)```", (CHECKOUT / "docs" / page).read_text("utf-8"))


def as_seen(game):
    """Without the letters that a player has yet to be shown."""
    return sim.from_match(game.match)


def scores_against_the_adept(seed):
    names = {"__name__": "example"}
    exec(examples("sim.md")[0], names)
    ours = theirs = sim.start("unsaid", seed)
    while not ours.finished:
        ours = ours.after(names["choose"](as_seen(ours)))
    while not theirs.finished:
        theirs = theirs.after(theirs.house_move("adept", luck=seed))
    return ours.score, theirs.score


if __name__ == "__main__":
    games = [scores_against_the_adept(seed) for seed in range(100)]
    medians = [statistics.median(scores) for scores in zip(*games, strict=True)]
    print(f"won {sum(ours > theirs for ours, theirs in games)} of {len(games)}; medians {medians}")
