""" "Who sees what", written again from the rules' manual, to judge what a viewer was sent.

`truth` has each seat as its own player sees it, and `viewer` is a seat's number or None.
"""

import hashlib
import itertools
from collections import Counter

IN_VIEW = 4
EASY = {
    "pattern": "CCCVV",
    "vowels": "A" * 6 + "E" * 9 + "IIIIOOOOU",
    "consonants": "BBCCCDDDDFGGHHKLLLLLMMMNNNNNPPPRRRRRRSSSSSSTTTTTTWY",
}


def easy_letters(seed, count=200):
    def stream(name):
        for n in itertools.count():
            keys = (hashlib.sha256(f"{seed}:{name}:{n}:{i}".encode()) for i in itertools.count())
            yield from (
                i for _, i in sorted(zip((k.digest() for k in keys), EASY[name], strict=False))
            )

    kinds = {"V": stream("vowels"), "C": stream("consonants")}
    return "".join(next(kinds[kind]) for kind in itertools.islice(stream("pattern"), count))


def check_sight(match, truth):
    """Judges a running match, and returns what must still be checked once the seed is out.

    That is a list of (tiles, count): the tiles must come from the seed's first `count` letters.
    """
    assert match["seed"] is None
    if match["game"] == "suit_spell":
        _check_suit_spell(match, truth)
        return []
    return [claim for seat in match["seats"] for claim in _check_unsaid(match, seat, truth)]


def check_claims(claims, seed):
    letters = easy_letters(seed)
    for tiles, count in claims:
        assert Counter(tiles.replace("?", "")) <= Counter(letters[:count]), (tiles, count)


def _check_unsaid(match, seat, truth):
    viewer, total = match["you"], {"challenge": 60, "daily": 100, "endless": 5000}[match["mode"]]

    def used(each):
        return total - each["letters_left"]

    def shown(each):
        return used(each) + IN_VIEW if each["current"] else 0

    unfinished = [each for each in truth if not each["finished"]]
    in_step = match["mode"] == "challenge" and (match["rated"] or match["pace"] == "anytime")
    if viewer == seat["seat"] or match["mode"] == "endless":
        face_up = shown(truth[seat["seat"]])
    elif match["mode"] == "daily":
        face_up = 0
    elif in_step and viewer is not None:
        face_up = shown(truth[viewer])
    elif in_step and len(truth) < match["capacity"]:
        face_up = 0
    else:
        face_up = min(map(shown, unfinished))
    if in_step and viewer != seat["seat"]:
        assert used(seat) <= max(face_up - IN_VIEW, 0), "a ghost is ahead of its viewer"

    coming = (seat["current"] or "") + seat["queue"]
    assert len(coming) <= IN_VIEW
    assert not coming[max(face_up - used(seat), 0) :].strip("?")
    steps = seat["last"]["steps"] if seat["last"] else []
    groups = [
        "".join(seat["columns"]) + coming + (seat["held"] or ""),
        seat["last_letter"] or "",
        *seat["said"],
        *(found["word"] for step in steps for found in step["words"]),
    ]
    return [(tiles, face_up) for tiles in groups]


def _check_suit_spell(match, truth):
    viewer, challenge = match["you"], match["mode"] == "challenge"
    full = len(truth) == match["capacity"] or match["pace"] == "live"
    if match["status"] in ("waiting", "countdown") or (viewer is None and not (challenge and full)):
        assert match["deal"] == []
    for seat in match["seats"]:
        if seat["seat"] == viewer:
            if not seat["finished"] and "max_score" not in seat["hints_taken"]:
                assert seat["max_score"] is None
            continue
        assert (seat["plays"], seat["hints_taken"]) == ([], [])
        assert (seat["vowels"], seat["max_score"], seat["best_play"]) == (None, None, None)
        if challenge and (viewer is None or not truth[viewer]["finished"]):
            assert seat["score"] is None
