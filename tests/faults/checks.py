"""What must hold after the faults. Each check yields a sentence for each violation."""

from collections import Counter, defaultdict

import msgspec

from wordrace_shared.contracts.events import Cancelled, Created, Finished, Moved, decode_entry
from wordrace_shared.log.jetstream import key_of, open_log
from wordrace_shared.nats.bus import Bus
from wordrace_shared.wire.moves import Move


async def read_entries(nats_url):
    """Every entry, straight from the streams, by its key."""
    entries = defaultdict(list)
    async with Bus(nats_url, "faults") as bus:
        log = await open_log(bus)
        for partition in range(log.partitions):
            head = (await log.info(partition)).state.last_seq
            async with log.follow(partition, 0) as follower:
                reached = 0
                while reached < head:
                    for stored in await follower.take(1):
                        entries[key_of(stored)].append(decode_entry(stored.data))
                        reached = stored.sequence
    return entries


def matches_in(entries):
    return {key: found for key, found in entries.items() if events_of(found, Created)}


async def read_matches(nats_url):
    return matches_in(await read_entries(nats_url))


def events_of(entries, kind=object):
    return [event for entry in entries for event in entry.events if isinstance(event, kind)]


def results_of(entries):
    return events_of(entries, Finished | Cancelled)


def moves_are_logged_once(history, matches):
    logged = defaultdict(list)
    for match_id, entries in matches.items():
        for moved in events_of(entries, Moved):
            move = msgspec.convert(moved.move, Move)
            logged[match_id, moved.seat, move.n].append(move)
    for (match_id, seat, n), move in history.acknowledged.items():
        found = logged.pop((match_id, seat, n), [])
        if len(found) != 1:
            yield f"{match_id}: seat {seat}'s move {n} is in the log {len(found)} times"
        elif found != [move]:
            yield f"{match_id}: seat {seat} was told that {move} is stored, but {found[0]} is"
    for match_id, seat, n in logged:
        # While a race is unfinished, its last moves may be stored and not yet answered.
        if any(match.you == seat for _, match in history.endings.get(match_id, ())):
            yield f"{match_id}: seat {seat}'s move {n} is in the log, but was refused or never sent"


def entries_are_in_order(matches):
    for match_id, entries in matches.items():
        for place, entry in enumerate(entries, 1):
            if entry.number != place:
                yield f"{match_id}: entry {place} has the number {entry.number}"
                break


def matches_have_one_result(history, matches):
    for match_id in history.endings.keys() - matches.keys():
        yield f"{match_id} was played, and is not in the log"
    for match_id, entries in matches.items():
        results, events = results_of(entries), events_of(entries)
        if len(results) != 1:
            yield f"{match_id} has {len(results)} results"
            continue
        if any(isinstance(event, Moved) for event in events[events.index(results[0]) :]):
            yield f"{match_id} has a move after its result"
        for _, seen in history.endings.get(match_id, ()):
            if _outcome_seen(seen) != _outcome_logged(results[0], bool(seen.tournament_id)):
                yield f"{match_id}: a viewer saw {_outcome_seen(seen)}, not {results[0]}"


def _outcome_seen(match):
    if match.status == "cancelled":
        return match.cancel_reason
    return match.winners, [(seat.score, seat.place) for seat in match.seats]


def _outcome_logged(result, in_round):
    """A round's match has one seat, so it shows no place."""
    if isinstance(result, Cancelled):
        return result.reason
    seats = sorted(result.results, key=lambda seat: seat.seat)
    return list(result.winners), [(s.score, None if in_round else s.place) for s in seats]


def _comparable(match):
    """Names are left out: a gateway that is cut off from PostgreSQL may not know them."""
    plain = msgspec.to_builtins(match)
    seats = [seat | {"player": seat["player"]["id"]} for seat in plain.pop("seats")]
    plain["host"] = plain["host"] and plain["host"]["id"]
    plain |= {name: [each["id"] for each in plain[name]] for name in ("invited", "declined")}
    return plain | {f"{name} of seat {s['seat']}": s[name] for s in seats for name in s}


def viewer_ended_right(seen, truth):
    """`truth` is the same viewer's match, from a worker that has only the log to go by."""
    ours, theirs = _comparable(seen), _comparable(truth)
    if wrong := [name for name in theirs if ours.get(name) != theirs[name]]:
        viewer = "a spectator" if seen.you is None else f"seat {seen.you}"
        yield f"{seen.id}: {viewer} ended with the wrong {', '.join(wrong)}"


def projections_equal(live, rebuilt):
    for table in sorted(live.keys() | rebuilt.keys()):
        ours, theirs = (Counter(map(repr, dump.get(table, ()))) for dump in (live, rebuilt))
        if differing := (ours - theirs) + (theirs - ours):
            yield f"{table} differs from a rebuild in {len(differing)} rows, as in {min(differing)}"


def nothing_crashed(children):
    for child in children:
        if not child.running:
            yield f"{child.name} stopped by itself, with status {child.exit_code}"
        if crashes := [line for line in child.log.splitlines() if "Traceback" in line]:
            yield f"{child.name} logged {len(crashes)} tracebacks, the first: {crashes[0][-1500:]}"
