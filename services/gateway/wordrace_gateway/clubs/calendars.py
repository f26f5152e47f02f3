"""A scheduled tournament as an iCalendar file (RFC 5545)."""

import datetime as dt
import hashlib
import ipaddress
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from wordrace_shared.contracts.games import GAMES
from wordrace_shared.contracts.ids import id_from
from wordrace_shared.wire.tournaments import Tournament

# The break that is allowed for when a host starts each round.
_USUAL_BREAK_S = 60
_ZONE_RULES_SPAN = dt.timedelta(days=10 * 366)
_SLOTS = {"hourly": "%M:%S", "daily": "%H:%M:%S", "weekly": "%w %H:%M:%S"}
_LOOPBACK_WARNING = (
    "No other device can open this address. "
    "To play over Wi-Fi, start the server with wordrace serve --lan"
)


def calendar_file(tournament: Tournament, club_name: str, link: str, now: dt.datetime) -> bytes:
    """It can take a tenth of a second, so call it in a thread."""
    # Imported here since it is slow to load, and most processes never need it.
    import icalendar

    assert tournament.starts_at is not None
    zone = ZoneInfo(tournament.time_zone) if tournament.repeat else dt.UTC
    start = tournament.starts_at.astimezone(zone)
    games = ", ".join(GAMES[each.game].title for each in tournament.rounds if each.game in GAMES)
    event = icalendar.Event()
    event.add("uid", f"{_lasting_id(tournament, start)}@wordrace")
    event.add("dtstamp", now)
    event.add("dtstart", start)
    event.add("duration", _length(tournament))
    event.add("summary", f"Wordrace: {club_name}")
    warning = f"\n{_LOOPBACK_WARNING}" if _is_loopback(link) else ""
    event.add("description", f"Rounds: {games}.\n{link}{warning}")
    event.add("url", link)
    if tournament.repeat:
        event.add("rrule", {"freq": tournament.repeat.upper()})
    elif tournament.status == "cancelled":
        event.add("status", "CANCELLED")
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//Wordrace//Tournaments//EN")
    calendar.add("version", "2.0")
    calendar.add_component(event)
    first_day = start.date() - dt.timedelta(days=1)
    calendar.add_missing_timezones(first_day, first_day + _ZONE_RULES_SPAN)
    return bytes(calendar.to_ical())


def _is_loopback(link: str) -> bool:
    host = (urlsplit(link).hostname or "").rstrip(".")
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return f".{host}".endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def _lasting_id(tournament: Tournament, start: dt.datetime) -> str:
    """All of one repeat share it, so that next week's file replaces this week's in a calendar."""
    if tournament.repeat is None:
        return tournament.id
    slot = f"{tournament.club_id} {tournament.time_zone} {start:{_SLOTS[tournament.repeat]}}"
    return id_from(hashlib.sha256(slot.encode()).digest())


def _length(tournament: Tournament) -> dt.timedelta:
    break_s = _USUAL_BREAK_S if tournament.break_s is None else tournament.break_s
    play_s = sum(each.clock_s for each in tournament.rounds)
    return dt.timedelta(seconds=play_s + break_s * (len(tournament.rounds) - 1))
