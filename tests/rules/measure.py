"""The figures in docs/rules.md: `python -m tests.rules.measure`. The tests use smaller samples."""

import datetime as dt
import statistics
import time
from collections import Counter
from functools import partial

from wordrace_game.rules.daily_draws import ARCHIVE_START
from wordrace_game.rules.suit_spell.deal import draw_deal
from wordrace_game.rules.suit_spell.rule_tables import TABLES_V1
from wordrace_game.rules.unsaid import board
from wordrace_game.rules.unsaid.moves import Drop
from wordrace_game.rules.unsaid.search import HINT_WIDTH, best_column
from wordrace_game.rules.work import finish

from .newest import LISTS, SUIT_SPELL, UNSAID
from .support import SECRET, play, suit_spell_terms, unsaid_terms

STRENGTHS = ("novice", "adept", "master")


def hinted(position):
    return finish(best_column(position, position.in_view, HINT_WIDTH))


def greedy(position):
    """The best immediate score, and among equals the lowest column."""

    def worth(column):
        height = board.landing(position.board, column) % board.SIZE
        return UNSAID.prize.apply(position, Drop(0, column), 1).score, -height

    return max(board.open_columns(position.board), key=worth)


def final_score(policy, terms):
    position = UNSAID.start(terms)
    while not position.finished:
        position = UNSAID.prize.apply(position, Drop(0, policy(position)), 1)
    return position.score


def bot_game(game, terms, strength, luck):
    """The last position, the moves, and the milliseconds that they took."""
    position, moves, elapsed_ms = game.start(terms), [], 0
    while not position.finished:
        move, ponder_ms = finish(game.house_bot.choose(position, len(moves), strength, luck))
        position = play(game, position, move)
        moves.append(move)
        elapsed_ms += ponder_ms
    return position, moves, elapsed_ms


def days(count):
    return [ARCHIVE_START + dt.timedelta(offset) for offset in range(count)]


def daily_deals(count):
    seeds = [SUIT_SPELL.daily_seed(SECRET, "standard", day) for day in days(count)]
    return [finish(draw_deal(seed, LISTS, TABLES_V1)) for seed in seeds]


def drop_cpu_us():
    """Each game is new to the cache of lines when it is timed."""
    games = [unsaid_terms(number=number) for number in range(500)]
    plans = [(terms, bot_game(UNSAID, terms, "adept", 0)[1]) for terms in games]
    starts = [(UNSAID.start(terms), moves) for terms, moves in plans]
    starts[0][0].parameters.scoring.finder.spans.cache_clear()
    began = time.process_time()
    for position, moves in starts:
        for move in moves:
            position = UNSAID.apply(position, move)
    return (time.process_time() - began) * 1e6 / sum(len(moves) for _, moves in starts)


def main():
    print(f"one drop: {drop_cpu_us():.1f} µs")
    best_plays = [best for _, best in daily_deals(3650)]
    for counts in (Counter(len(p.word) for p in best_plays), Counter(p.hand for p in best_plays)):
        print({key: f"{count / len(best_plays):.1%}" for key, count in sorted(counts.items())})
    deals = partial(suit_spell_terms, game=SUIT_SPELL)
    for game, make_terms in ((UNSAID, unsaid_terms), (SUIT_SPELL, deals)):
        for strength in STRENGTHS:
            ends = [bot_game(game, make_terms(number=n), strength, n)[0] for n in range(200)]
            print(type(game).__name__, strength, statistics.median(end.score for end in ends))
    for level in ("easy", "hard", "impossible"):
        games = [unsaid_terms("daily", level, number) for number in range(200)]
        pairs = [(final_score(hinted, terms), final_score(greedy, terms)) for terms in games]
        medians = [statistics.median(scores) for scores in zip(*pairs, strict=True)]
        print(level, "hint, greedy:", medians, "hint wins:", sum(a > b for a, b in pairs))


if __name__ == "__main__":
    main()
