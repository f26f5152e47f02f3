"""The figures in docs/holds.md: `python -m tests.rules.holds [PART ...] [--scale N]`.

Its seeds are fixed, so only the times differ between machines.
"""

import argparse
import statistics
import time
from collections import Counter
from itertools import count, permutations, product
from random import Random

from wordrace_game.match.conduct import conduct_of, house_conduct, must_hold, too_quick
from wordrace_game.rules.suit_spell.moves import Play
from wordrace_game.rules.suit_spell.rule_tables import TABLES_V1
from wordrace_game.rules.suit_spell.solver import ranked_plays, spellings
from wordrace_game.rules.unsaid.prospects import Prospects
from wordrace_game.rules.unsaid.scrutiny import extra_letters, odds_of_a_script
from wordrace_game.rules.work import finish

from . import players as p
from .newest import LISTS, UNSAID

LEVELS = ("easy", "hard", "impossible")
MODES = ("challenge", "daily", "endless")
PROSPECTS = Prospects(UNSAID.rehearsal.words)
# A very good person: the adept house bot's search, with no slips.
SKILLED = p.beam(2, 2)

# A plan gives each drop's style, and the milliseconds since the last one arrived.


def steady(style, least_ms, most_ms):
    def plan(random):
        while True:
            yield style, random.uniform(least_ms, most_ms)

    return plan


def frantic(style):
    return steady(style, 40, 250)


def spells(*plans, drops=(5, 40)):
    """Each plan in turn, for some drops at a time."""

    def plan(random):
        for turn in count():
            spell = plans[turn % len(plans)](random)
            yield from (next(spell) for _ in range(random.randint(*drops)))

    return plan


def in_bursts(random):
    """Thinks about the four letters in view, and then taps them in."""
    while True:
        yield SKILLED, random.uniform(2_200, 4_000)
        yield from ((SKILLED, random.uniform(120, 280)) for _ in range(3))


def reconnecting(inner, most):
    """Loses the connection again and again. Up to `most` moves wait, and arrive together."""

    def plan(random):
        moves = inner(random)
        while True:
            yield from (next(moves) for _ in range(random.randint(0, 5)))
            batch = [next(moves) for _ in range(random.randint(2, most))]
            yield batch[0][0], sum(wait_ms for _, wait_ms in batch)
            yield from ((style, random.uniform(0, 10)) for style, _ in batch[1:])

    return plan


FAST = steady(SKILLED, 700, 1_500)
TAPPERS = {
    "any column": frantic(p.uniform),
    "one column until it is full": frantic(p.until_full),
    "the first with room, and slips": frantic(p.slipping(p.first, 0.05)),
    "the lowest, and slips": frantic(p.slipping(p.lowest, 0.05)),
    "sweeps": frantic(p.sweep),
    "to and fro": frantic(p.to_and_fro),
    "two thumbs": frantic(p.two_thumbs),
    "a wandering finger": frantic(p.wandering),
    "tapping, with reconnects": reconnecting(frantic(p.wandering), 20),
}
THINKERS = {
    "frantic, then careful": spells(frantic(p.until_full), FAST),
    "careful, then frantic": spells(FAST, frantic(p.uniform)),
    "both, with reconnects": reconnecting(spells(frantic(p.wandering), FAST), 4),
    "skilled, 0.7-1.5 s": FAST,
    "skilled, in bursts": in_bursts,
    "skilled, batches of up to 60": reconnecting(FAST, 60),
}
# With how many games of each level and mode. Challenges, the shortest, get three times as many.
SCRIPTS = {
    "greedy, else random": (p.greedy(p.uniform), 20),
    "greedy, else lowest": (p.greedy(p.lowest), 20),
    "greedy, else first": (p.greedy(p.first), 20),
    "example bot": (p.example_bot, 10),
    "beam of 2 letters": (p.beam(2, 2), 10),
    "master's beam": (p.beam(4, 10), 10),
    "hint's beam": (p.beam(4, 24), 10),
    "points, 2 letters": (p.points_beam(2, 7), 10),
    "points, 4 letters": (p.points_beam(4, 60), 10),
}
SCRIPT_PACES = ((15, 30), (115, 330))


def unsaid_game(name, plan, mode, level, number):
    """Half of the games use holds and hints."""
    label = f"{name}:{mode}:{level}:{number}"
    match, random = p.new_match("unsaid", mode, level, label), Random(label)
    return match, p.play_unsaid(match, plan(random), random, extras=number % 4 >= 2)


def script_games(name, mode, level, games):
    for number in range(games):
        plan = steady(SCRIPTS[name][0], *SCRIPT_PACES[number % 2])
        yield unsaid_game(name, plan, mode, level, number)


def held(match, seat):
    return finish(must_hold(match, seat))


def people(scale):
    for plans, games in ((TAPPERS, 70), (THINKERS, 20)):
        for name, plan in plans.items():
            tally, top = Counter(), 0
            for mode, level, number in product(MODES, LEVELS, range(round(games * scale))):
                match, seat = unsaid_game(name, plan, mode, level, number)
                tally.update(games=1, quick=too_quick(match, seat), held=held(match, seat))
                top = max(top, seat.position.score)
            print(f"{name}: {dict(tally)}, top score {top}", flush=True)


def odds_reached(match, seat):
    """Over all of a game's drops, whatever their pace."""
    return finish(odds_of_a_script(PROSPECTS, p.drops_of(match, seat)))


def odds(scale):
    """How near blind play comes to each bar, over all of a game's drops."""
    reached, letters = [], []
    for (name, plan), mode, level in product(TAPPERS.items(), MODES, LEVELS):
        for number in range(round(10 * scale)):
            reached.append(odds_reached(*unsaid_game(f"odds:{name}", plan, mode, level, number)))
    for (name, plan), mode in product(TAPPERS.items(), MODES):
        for number in range(round(150 * scale)):
            game = unsaid_game(f"long:{name}", plan, mode, "easy", 4 * number)
            letters.append(extra_letters(p.drops_of(*game)))
    for name, found, bars in (
        ("odds", reached, (10, 100, 1_000)),
        ("letters", letters, (6, 8, 10)),
    ):
        tails = {bar: sum(each >= bar for each in found) for bar in bars}
        print(f"{name} reached in {len(found)} tapped games: {tails}")


def scripts(scale):
    for name, (_, games) in SCRIPTS.items():
        scores = {True: [], False: []}
        print(name)
        for mode in MODES:
            each, holds = round(games * scale * (3 if mode == "challenge" else 1)), Counter()
            for level in LEVELS:
                for match, seat in script_games(name, mode, level, each):
                    verdict = held(match, seat)
                    scores[verdict].append(seat.position.score)
                    holds[level] += verdict
            print(f"  {mode}: {holds.total() / (3 * each):.0%} held; of {each} each, {dict(holds)}")
        caught, free = (statistics.median_low(scores[each] or [0]) for each in (True, False))
        top = max(scores[False], default=0)
        print(f"  median score {caught} if held, {free} if not; top not held {top}", flush=True)


def plays_of(match):
    """Each word at its best, the highest first."""
    deal = match.opening.puzzle.deal
    anagrams = finish(spellings((card.letter for card in deal), LISTS))
    return ranked_plays(deal, anagrams, LISTS, TABLES_V1)


def one_play(match, cards, after_ms):
    table = p.Table(match)
    table.move(Play, cards, after_ms=after_ms)
    return table.seat


def entry_ms(random, cards, look_ms, tap_ms):
    """The network both ways, a look at the deal, a tap for each card, and one to send."""
    taps = sum(random.uniform(*tap_ms) for _ in range(cards + 1))
    return random.uniform(10, 100) + random.uniform(*look_ms) + taps


def suit_spell(scale):
    games, holds = Counter(), Counter()

    def tally(name, match, cards, after_ms):
        games[name] += 1
        holds[name] += cards is not None and held(match, one_play(match, cards, after_ms))

    for number in range(round(500 * scale)):
        match = p.new_match("suit_spell", MODES[number % 2], "standard", f"deal:{number}")
        random, plays = Random(number), plays_of(match)
        best, deal = plays[0], match.opening.puzzle.deal
        second = next(play for play in plays if play.score < best.score)
        tally("best play, 0.13 s", match, best.cards, 130)
        tally("best play, 0.23-0.43 s", match, best.cards, random.uniform(230, 430))
        tally("next highest score, 0.13 s", match, second.cards, 130)
        if 10 * second.score >= 8 * best.score:
            tally("next highest, if within 80%", match, second.cards, 130)
        for _ in range(20):
            after_ms = entry_ms(random, len(best.cards), (400, 1_500), (70, 200))
            tally("a person who sees it at once", match, best.cards, after_ms)
        words = {
            cards
            for length in range(3, 8)
            for cards in permutations(range(7), length)
            if "".join([deal[index].letter for index in cards]) in LISTS.valid
        }
        for name, tap_ms in (("tapping", (60, 200)), ("drumming", (30, 90))):
            for _ in range(1_000):
                cards = tuple(random.sample(range(7), random.randint(3, 7)))
                after_ms = entry_ms(random, len(cards), (150, 350), tap_ms)
                tally(name, match, cards if cards in words else None, after_ms)
    for name in games:
        print(f"{name}: {holds[name]} of {games[name]} held")


def summary(conducts):
    best, compared = (sum(getattr(each, key) for each in conducts) for key in ("best", "compared"))
    shares = sorted(each.best / each.compared for each in conducts if each.compared)
    gap_ms = statistics.median(each.median_gap_ms for each in conducts)
    score = statistics.median(each.score or 0 for each in conducts)
    spread = f"{shares[0]:.0%}-{shares[-1]:.0%}"
    return f"best {best / compared:.0%} ({spread}), gap {gap_ms:.0f} ms, score {score:.0f}"


def evidence(scale):
    for game, level, games in (("unsaid", "hard", 30), ("suit_spell", "standard", 200)):
        numbers = range(round(games * scale))
        found = [finish(house_conduct(p.new_match(game, "challenge", level, n))) for n in numbers]
        for strength in found[0]:
            print(game, strength, summary([each[strength] for each in found]))
    styles = {name: SCRIPTS[name][0] for name in ("greedy, else random", "hint's beam")}
    styles |= {"points, 4 letters": SCRIPTS["points, 4 letters"][0], "any column": p.uniform}
    for name, style in styles.items():
        numbers = range(round(30 * scale))
        games = [unsaid_game(name, frantic(style), "challenge", "hard", n) for n in numbers]
        print(name, summary([finish(conduct_of(*game)) for game in games]))


def timed(work):
    """The milliseconds of CPU in all, and between each two yields."""
    marks = [time.process_time(), *(time.process_time() for _ in work), time.process_time()]
    steps = [1000 * (marks[n + 1] - marks[n]) for n in range(len(marks) - 1)]
    return sum(steps), steps


def costs(scale):
    usual = [unsaid_game("cost", frantic(p.uniform), "challenge", "hard", n) for n in range(20)]
    dailies = [unsaid_game("cost", FAST, "daily", "hard", n) for n in range(5)]
    match, random = p.new_match("unsaid", "endless", "easy", "long"), Random(0)
    late = spells(steady(SKILLED, 500, 500), steady(SKILLED, 20, 20), drops=(4_700, 4_700))
    long = [(match, p.play_unsaid(match, late(random), random, most_drops=5_000))]
    for name, games in (("challenge", usual), ("daily", dailies), ("endless", long)):
        print(name, "of", statistics.median(len(seat.moves) for _, seat in games), "moves")
        for judge in (must_hold, conduct_of, house_conduct):
            runs = [timed(judge(*game[: 1 if judge is house_conduct else 2])) for game in games]
            total = statistics.median(total for total, _ in runs)
            steps = sorted(step for _, each in runs for step in each)
            slow = steps[len(steps) * 99 // 100]
            print(f"  {judge.__name__}: {total:.0f} ms; 99% of steps within {slow:.1f} ms")


PARTS = {part.__name__: part for part in (people, odds, scripts, suit_spell, evidence, costs)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of games")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for name in arguments.parts or PARTS:
        began = time.process_time()
        print(f"== {name}")
        PARTS[name](arguments.scale)
        print(f"({time.process_time() - began:.0f} s of CPU)", flush=True)


if __name__ == "__main__":
    main()
