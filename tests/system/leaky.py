"""Stands in for tests.support.run_service, and gives away the one secret that LEAK names."""

import os
import runpy

from msgspec.structs import replace

LEAKS = {}


def leak(service):
    return lambda install: LEAKS.setdefault(install.__name__, (service, install))


def wrap(owner, name, change):
    """Has `change` rework each result, given that and the call's arguments."""
    sound = getattr(owner, name)
    setattr(owner, name, lambda *args: change(sound(*args), *args))


@leak("game")
def boards_a_letter_ahead():
    from wordrace_game.rules.unsaid import race

    sound = race.ghost_at
    race.ghost_at = lambda history, step: sound(history, step + 1)


@leak("game")
def boards_that_ignore_the_idle():
    from wordrace_game.match import rounds

    wrap(rounds, "progress", lambda it, match: it if it.step else replace(it, step=1))


@leak("game")
def boards_that_never_move():
    from wordrace_game.match import rounds

    wrap(rounds, "progress", lambda it, _: replace(it, step=0))


@leak("game")
def last_letter_in_a_new_field():
    from wordrace_game.match import views

    def with_letter(view, match, _viewer):
        used = getattr(match.seats[0].position, "used", 0) if match.seats else 0
        return view | {"latest": match.seats[0].position.letters[used - 1] if used else None}

    wrap(views, "snapshot", with_letter)


@leak("game")
def seed_when_one_player_finishes():
    from wordrace_game.match import state

    wrap(state, "_closed", lambda match, _: replace(match, seed_out=True))


@leak("game")
def live_suit_spell_scores():
    from wordrace_game.match import rounds

    def with_score(it, match):
        return replace(it, live=it.live | {"live_score": match.seats[0].position.score or 0})

    wrap(rounds, "progress", with_score)


@leak("gateway")
def updates_without_standings():
    from wordrace_gateway.sockets import tournament_room

    sound = tournament_room._encode
    tournament_room._encode = lambda frame: sound(
        frame | {"standings": []} if isinstance(frame, dict) and "type" in frame else frame
    )


@leak("gateway")
def a_refusal_that_admits_the_club_exists():
    from wordrace_gateway.clubs import access

    sound = access.require

    def require(club, *rest):
        return sound(club._replace(public=True) if club and not club.role else club, *rest)

    access.require = require


@leak("gateway")
def sockets_for_anyone():
    from wordrace_gateway.clubs.access import Access, Grant

    async def club_socket(self, club_id, claim):
        if (await self._cache.facts(club_id)).gone:
            await self.club(club_id, claim)
        return Grant(club_id, True, None)

    Access.club_socket = club_socket


@leak("gateway")
def the_code_to_the_key():
    from wordrace_gateway.clubs.access import ClubView

    ClubView.code = property(lambda view: view.club.code)


@leak("gateway")
def the_id_to_the_code():
    from wordrace_gateway.http.routes import clubs

    clubs.view_of = lambda club, _: clubs.ClubView(club)


@leak("leaderboard")
def rounds_listed_before_they_end():
    from wordrace_leaderboard.projections import rows

    sound = rows._add_round
    rows._add_round = lambda made, match, public: sound(
        made, replace(match, round_closed=True), public
    )


@leak("leaderboard")
def private_rounds_in_profiles():
    from wordrace_leaderboard.projections import rows

    sound = rows._add_round
    rows._add_round = lambda made, match, _public: sound(made, match, True)


if __name__ == "__main__":
    LEAKS[os.environ["LEAK"]][1]()
    runpy.run_module("tests.support.run_service", run_name="__main__")
