"""The letters that a seed gives. Any block can be made without those before it."""

from collections import Counter
from collections.abc import Iterable
from hashlib import sha256

from .rule_tables import Level, Tables

_ROUNDS_PER_BLOCK = 12


def next_block(seed: str, level: Level, made: int) -> str:
    """The letters that follow the first `made`, which must be whole blocks."""
    rounds = made // len(level.pattern)

    def draw(name: str, items: str, per_round: int) -> str:
        return _stream(seed, name, items, rounds * per_round, _ROUNDS_PER_BLOCK * per_round)

    vowels = iter(draw("vowels", level.vowels, level.pattern.count("V")))
    consonants = iter(draw("consonants", level.consonants, level.pattern.count("C")))
    pattern = draw("pattern", level.pattern, len(level.pattern))
    return "".join([next(vowels if kind == "V" else consonants) for kind in pattern])


def chances_of_next(level: Level, dealt: str) -> dict[str, float]:
    """How likely each letter is to follow these, for someone who doesn't know the seed."""
    bags = {"V": level.vowels, "C": level.consonants}
    drawn = {
        "V": dealt.translate(str.maketrans("", "", level.consonants)),
        "C": dealt.translate(str.maketrans("", "", level.vowels)),
    }
    latest = _this_round(level.pattern, dealt)
    kinds = "".join(["V" if letter in level.vowels else "C" for letter in latest])
    chances = {}
    for kind, of_kind in _chances_in_bag(level.pattern, kinds).items():
        for letter, of_letter in _chances_in_bag(bags[kind], drawn[kind]).items():
            chances[letter] = of_kind * of_letter
    return chances


def _this_round(bag: str, drawn: str) -> str:
    return drawn[len(drawn) - len(drawn) % len(bag) :]


def _chances_in_bag(bag: str, drawn: str) -> dict[str, float]:
    gone = _this_round(bag, drawn)
    left = {item: bag.count(item) - gone.count(item) for item in dict.fromkeys(bag)}
    return {item: count / (len(bag) - len(gone)) for item, count in left.items() if count > 0}


def always_dealt(words: Iterable[str], tables: Tables) -> tuple[str, ...]:
    """The words whose letters all come in every level's Daily, whatever its seed."""
    dealt = [_sure_letters(level, tables.letters["daily"]) for level in tables.levels.values()]
    return tuple(word for word in words if all(Counter(word) <= sure for sure in dealt))


def _sure_letters(level: Level, length: int) -> Counter[str]:
    """The contents of each bag, as many times as the first `length` letters must empty it."""
    rounds = length // len(level.pattern)
    bags = {"V": level.vowels, "C": level.consonants}
    return Counter(
        "".join(
            bag * (rounds * level.pattern.count(kind) // len(bag)) for kind, bag in bags.items()
        )
    )


def _stream(seed: str, name: str, items: str, start: int, count: int) -> str:
    first, skip = divmod(start, len(items))
    drawn: list[str] = []
    for number in range(first, (start + count - 1) // len(items) + 1):
        prefix = f"{seed}:{name}:{number}:".encode()
        keys = [sha256(b"%b%d" % (prefix, index)).digest() for index in range(len(items))]
        drawn += [item for _, item in sorted(zip(keys, items, strict=True))]
    return "".join(drawn[skip : skip + count])
