"""Simulated people and scripts, and the matches that they leave. `holds.py` counts the held ones.

A *style* picks the column for a drop.
"""

from dataclasses import dataclass
from random import Random

from wordrace_game.match.state import PlayedMove, Seat, begin, position_after
from wordrace_game.rulebooks import RULEBOOKS
from wordrace_game.rules.abilities import Turn
from wordrace_game.rules.unsaid import board
from wordrace_game.rules.unsaid.drop import settle
from wordrace_game.rules.unsaid.moves import Drop, Hint, Hold
from wordrace_game.rules.unsaid.prospects import points_for
from wordrace_game.rules.unsaid.search import HINT_WIDTH, best_column
from wordrace_game.rules.work import finish
from wordrace_shared.contracts import events as ev
from wordrace_shared.contracts.formats import NEWEST

from .newest import LISTS
from .support import seed

RULEBOOK = RULEBOOKS[NEWEST.rules]()
START_MS = 1_700_000_000_000
EXAMPLE_WORDS = (
    "AND",
    "ARE",
    "ATE",
    "EAR",
    "EAT",
    "ERA",
    "NET",
    "NOT",
    "ONE",
    "SEA",
    "SET",
    "TEA",
    "TEN",
)


def new_match(game, mode, level, name):
    notices = {"word_of_the_day": Random(name).choice(LISTS.daily)}
    created = ev.Created(
        rules=RULEBOOK.version,
        words_hash=RULEBOOK.words_hash,
        game=game,
        mode=mode,
        level=level,
        pace="live" if mode == "challenge" else "anytime",
        capacity=1,
        clock_s=240 if mode == "challenge" else None,
        seed=seed(name),
        setup=finish(RULEBOOK.games[game].set_up(mode, seed(name), notices)),
    )
    return begin(f"match{name}", created, START_MS, RULEBOOK)


class Table:
    """One seat, played a move at a time."""

    def __init__(self, match):
        self.match, self.position, self.moves, self.now_ms = match, match.opening, [], START_MS

    def move(self, kind, *fields, after_ms, advice=None):
        game, before, move = self.match.game, self.position, kind(len(self.moves), *fields)
        self.now_ms += round(after_ms)
        self.position = position_after(game, before, move, advice, 0)
        day = 1 if game.prize and game.prize.earned(before, self.position) else 0
        if day:
            self.position = position_after(game, before, move, None, day)
        self.moves.append(PlayedMove(0, move, advice, day, self.now_ms, self.position.score))

    @property
    def seat(self):
        moves = tuple(self.moves)
        return Seat("ann", False, None, self.position, (), moves, START_MS, started=True)


def drops_of(match, seat):
    turns, before = [], match.opening
    for played in seat.moves:
        after = position_after(match.game, before, played.move, played.advice, played.streak_day)
        if isinstance(played.move, Drop):
            turns.append(Turn(before, played.move, after))
        before = after
    return turns


@dataclass
class Look:
    """What a style may go by. `letters` begins with the one to drop."""

    position: object
    letters: str
    room: list
    last: int
    n: int
    random: Random

    def height(self, column):
        return board.landing(self.position.board, column) % board.SIZE


# Styles that are blind to the letters.


def uniform(look):
    return look.random.choice(look.room)


def first(look):
    return look.room[0]


def lowest(look):
    return min(look.room, key=look.height)


def until_full(look):
    return look.last if look.last in look.room else uniform(look)


def sweep(look):
    return next((column for column in look.room if column > look.last), look.room[0])


def to_and_fro(look):
    aim = abs(look.n % 12 - 6)
    return min(look.room, key=lambda column: abs(column - aim))


def two_thumbs(look):
    aim = look.random.gauss(4.7 if look.n % 2 else 1.3, 0.7)
    return min(look.room, key=lambda column: abs(column - aim))


def wandering(look):
    aim = look.random.gauss(look.last, 0.8)
    return min(look.room, key=lambda column: abs(column - aim))


def slipping(style, chance):
    """Now and then, the finger lands on a column beside the one that was meant."""

    def slips(look):
        aim = style(look)
        beside = [column for column in look.room if abs(column - aim) == 1]
        return look.random.choice(beside) if beside and look.random.random() < chance else aim

    return slips


# Styles that read them.


def greedy(otherwise):
    def style(look):
        gains = {column: points_for(look.position, column, look.letters[0]) for column in look.room}
        return max(gains, key=gains.get) if any(gains.values()) else otherwise(look)

    return style


def example_bot(look):
    """The first bot in docs/bots.md."""
    columns = board.to_columns(look.position.board)

    def merit(column):
        spelt = look.letters[0] + columns[column][::-1]
        ending = any(word[1:] == spelt[:2] for word in EXAMPLE_WORDS)
        return spelt[:3] in EXAMPLE_WORDS, ending, -len(columns[column])

    return max(look.room, key=merit)


def beam(letters_ahead, width):
    return lambda look: finish(best_column(look.position, look.letters[:letters_ahead], width))


def points_beam(letters_ahead, width):
    """A search that shares nothing with the hint's: it goes by points, and then by room."""

    def style(look):
        at = look.position
        scoring = at.parameters.scoring
        plans = [(0, (), at.board, at.said)]
        for letter in look.letters[:letters_ahead]:
            longer = []
            for total, columns, grid, said in plans:
                for column in board.open_columns(grid):
                    square = board.landing(grid, column)
                    landed = board.put(grid, square, letter)
                    end = settle(scoring, landed, square, said, at.streak, at.word_found, 1)
                    gain = end.result.points - square % board.SIZE
                    longer.append(
                        (total + gain, (*columns, column), end.board, (*said, *end.fresh))
                    )
            plans = sorted(longer, key=lambda plan: -plan[0])[:width] or plans
        return plans[0][1][0]

    return style


def play_unsaid(match, plan, random, *, extras=False, most_drops=150):
    """`plan` gives each drop's style and its wait. With `extras`, holds and hints are used too."""
    table, last = Table(match), random.randrange(board.SIZE)
    for n, (style, wait_ms) in zip(range(most_drops), plan, strict=False):
        at = table.position
        if at.finished:
            break
        if extras and at.in_view and at.holds and at.held is None and random.random() < 0.1:
            table.move(Hold, after_ms=wait_ms)
            at = table.position
        held = at.held is not None and (not at.in_view or random.random() < 0.3)
        if extras and at.hints and not held and random.random() < 0.1:
            last = finish(best_column(at, at.in_view, HINT_WIDTH))
            table.move(Hint, after_ms=wait_ms, advice=last)
        else:
            letters = (at.letters[at.held] if held else "") + at.in_view
            last = style(Look(at, letters, board.open_columns(at.board), last, n, random))
        table.move(Drop, last, held, after_ms=wait_ms)
    return table.seat
