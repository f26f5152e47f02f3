"""What a chat app shows for a link. Fetching one only reads, so it never takes a seat."""

from dataclasses import dataclass

from wordrace_shared.contracts.games import GAMES
from wordrace_shared.wire.matches import Match


@dataclass(frozen=True)
class Preview:
    title: str
    description: str


SITE_PREVIEW = Preview("Wordrace", "Race friends at word games on the same letters. No sign-up.")


def match_preview(match: Match) -> Preview:
    info = GAMES[match.game]
    game = f"{info.title} ({match.level.title()})" if len(info.levels) > 1 else info.title
    names = [seat.player.name for seat in match.seats]
    if match.tournament_id and names:
        return Preview(f"{names[0]}'s tournament round of {game}", "See how it went.")
    if match.status == "cancelled" or not names:
        return Preview(f"A game of {game}", "This one was called off. Start another in a tap.")
    if match.mode != "challenge":
        return Preview(f"{names[0]}'s {match.mode.title()} game of {game}", "Can you beat it?")
    if match.status == "finished":
        winners = " and ".join(names[seat] for seat in match.winners)
        return Preview(f"{winners} won at {game}", "See the result and watch the replay.")
    if match.free_seats:
        host = match.host.name if match.host else names[0]
        return Preview(
            f"{host} challenges you to {game}", "Same letters for everyone. Tap to race."
        )
    if match.invited:
        invited = [player.name for player in match.invited]
        return Preview(f"{' v '.join(names + invited)} at {game}", "Its seats are kept for them.")
    return Preview(f"{' v '.join(names)} at {game}", "Watch the race.")


def club_preview(name: str) -> Preview:
    return Preview(f"Join {name} on Wordrace", "Give a name and you're in. No sign-up.")
