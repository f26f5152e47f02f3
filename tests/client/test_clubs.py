import datetime as dt

import pytest

from tests.gateway.clients import until
from wordrace.client import Client, NewRound, Refused, Unavailable

ROUNDS = [NewRound("unsaid")]


async def id_of(client):
    return (await client.get("/me", dict))["id"]


async def test_a_host_runs_a_club_and_its_members(ann, bob):
    club, his = await ann.create_club("Ünsaid & co"), await id_of(bob)
    typed = f" {club.code[:3].lower()}-{club.code[3:]}"
    assert (await bob.preview_club(typed)).name == club.name
    assert b"<svg" in await bob.club_qr(typed)
    assert (await bob.join_club(typed)).role == "member"
    assert await bob.my_clubs() == [await bob.club(club.id)]

    changed = await ann.change_club(club.id, name="Renamed", reactions=False)
    assert (changed.name, changed.reactions, changed.closed) == ("Renamed", False, False)
    code = (await ann.replace_code(club.id)).code
    assert code != club.code
    members = await ann.change_member(club.id, his, role="host", name_hidden=True)
    assert [(m.role, m.name_hidden) for m in members.members] == [("owner", False), ("host", True)]

    await ann.remove_member(club.id, his)
    assert [player.id for player in (await ann.members(club.id)).removed] == [his]
    with pytest.raises(Refused, match="removed"):
        await bob.join_club(code)
    await ann.allow_back(club.id, his)
    assert (await bob.join_club(code)).members == 2


async def test_a_clubs_day_comes_as_a_table_and_as_a_file(ann):
    club = await ann.create_club("Dailies")
    daily = await ann.create_match("unsaid", "daily", level="easy")
    async with ann.connect(daily.id) as live:
        await live.drop(0)
        await live.resign()

    async def entries():
        return (await ann.club_day(club.id, "unsaid", "easy")).entries

    (entry,) = await until(entries)
    assert entry.match_id == daily.id
    assert entry.player.name.encode() in await ann.club_day_csv(club.id, "unsaid", "easy")
    yesterday = daily.date - dt.timedelta(days=1)
    day = await ann.club_day(club.id, "unsaid", "easy", yesterday)
    assert (day.date, day.entries) == (yesterday, [])


async def test_a_screen_key_reads_and_follows_a_club_until_it_is_replaced(stack, ann, bob):
    club = await ann.create_club("Private")
    with pytest.raises(Refused, match="unknown_club"):
        await bob.club(club.id)
    with pytest.raises(ValueError, match="not both"):
        Client(stack.url, bob.token, screen_key=club.screen_key)
    async with Client(stack.url, screen_key=club.screen_key) as screen:
        changes = screen.follow_club(club.id)
        assert (await anext(changes)).code is None
        made = await ann.create_tournament(club.id, ROUNDS)
        while (await anext(changes)).tournament_id != made.id:
            pass
        await ann.replace_screen_key(club.id)
        with pytest.raises(Refused, match="unknown_club"):
            async for _ in changes:
                pass


async def test_a_follower_of_a_club_hears_what_it_missed(stack, wire, ann):
    club = await ann.create_club("Before")
    changes = ann.follow_club(club.id)
    await anext(changes)
    wire.cut()
    async with Client(stack.url, ann.token) as elsewhere:
        await elsewhere.change_club(club.id, name="After")
    wire.mend()
    assert (await anext(changes)).name == "After"
    await changes.aclose()


async def test_a_club_or_a_tournament_whose_reply_is_lost_is_not_asked_for_twice(wire, ann):
    wire.cut_at("reply")
    with pytest.raises(Unavailable):
        await ann.create_club("Once")
    (club,) = await ann.my_clubs()
    wire.cut_at("reply")
    with pytest.raises(Unavailable):
        await ann.create_tournament(club.id, ROUNDS)
    (made,) = (await ann.club(club.id)).tournaments

    wire.cut_at("reply")
    assert len((await ann.join_tournament(made.id)).standings) == 1
    wire.cut_at("reply")
    assert (await ann.end_tournament(made.id)).status == "cancelled"
    assert wire.tripped == 4


@pytest.mark.parametrize("text", ["../me", "", "..", "a?b"])
async def test_what_could_name_another_route_is_refused(bob, text):
    club = await bob.create_club("Paths")
    for call, code in (
        (bob.club(text), "unknown_club"),
        (bob.preview_club(text), "unknown_club"),
        (bob.tournament(text), "unknown_tournament"),
        (bob.remove_member(club.id, text), "unknown_member"),
        (bob.club_day(club.id, text, "easy"), "unknown_game"),
    ):
        with pytest.raises(Refused, match=code):
            await call
