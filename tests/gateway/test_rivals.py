"""Direct challenges, blocks, finding players, and a player's own games."""

from urllib.parse import quote

import asyncpg
import pytest

from tests.browser.play import best_plays
from tests.gateway.clients import Client, drop, playing, until
from tests.gateway.evenings import new_party
from tests.gateway.rivalries import CHALLENGE, inbox_of, raced, take_turn
from wordrace_gateway import limits
from wordrace_gateway.players.search import MAX_FOUND
from wordrace_shared.contracts.ids import new_id

NOT_ACCEPTING = (403, "not_accepting")


def invite(sender, *players):
    return sender.refused("POST", "matches", CHALLENGE | {"invite": [each.id for each in players]})


async def test_a_request_that_cannot_be_met_names_its_cause(ann, bob):
    for terms, wanted in [
        ({"invite": [ann.id]}, (400, "bad_invite")),
        ({"invite": ["houseadept"]}, (400, "bad_invite")),
        ({"invite": [bob.id, new_id()]}, (404, "unknown_player")),
        ({"invite": ["Bob\u0000"]}, (404, "unknown_player")),
        ({"invite": [bob.id] * 8}, (400, "bad_request")),
        ({"invite": [bob.id], "bots": ["adept"], "seats": 2}, (400, "bad_seats")),
        ({"invite": [bob.id], "mode": "endless"}, (400, "bad_terms")),
        ({"start": "manual", "pace": "anytime"}, (400, "bad_terms")),
        ({"best_of": 4}, (400, "bad_request")),
        ({"view": "secret"}, (400, "bad_request")),
    ]:
        assert await ann.refused("POST", "matches", CHALLENGE | terms) == wanted, terms
    twice = await ann.post("matches", CHALLENGE | {"invite": [bob.id, bob.id]})
    assert (twice["capacity"], [each["name"] for each in twice["invited"]]) == (2, [bob.name])


async def test_a_block_stops_challenges_and_rematches_one_way_until_it_is_lifted(ann, bob):
    played = await raced(ann, bob)
    for _ in range(2):
        await ann.call("PUT", f"me/blocks/{bob.id}")
    assert [each["name"] for each in (await ann.get("me/blocks"))["players"]] == [bob.name]
    assert await invite(bob, ann) == NOT_ACCEPTING
    assert await bob.refused("POST", f"matches/{played}/rematch") == NOT_ACCEPTING
    assert (await ann.get("me/rivals"))["rivals"] == []
    assert (await ann.get("me/export"))["blocked"] == [bob.id]

    offered = await ann.post(f"matches/{played}/rematch")
    assert (await bob.post(f"matches/{played}/rematch"))["id"] == offered["id"]
    await ann.call("DELETE", f"me/blocks/{bob.id}")
    await bob.challenge(invite=[ann.id])
    assert await ann.refused("PUT", f"me/blocks/{ann.id}") == (400, "bad_request")
    assert await ann.refused("PUT", f"me/blocks/{new_id()}") == (404, "unknown_player")


@pytest.mark.parametrize("blocker_first", [True, False])
async def test_a_block_keeps_two_apart_in_quick_match(stranger, ann, bob, blocker_first):
    await ann.call("PUT", f"me/blocks/{bob.id}")
    table = {"game": "unsaid", "level": "impossible"}
    players = [ann, bob] if blocker_first else [bob, ann]
    waiting = [await each.post("quick-match", table) for each in players]
    assert [match["status"] for match in waiting] == ["waiting", "waiting"]
    for _ in players:
        paired = await (await stranger.register()).post("quick-match", table)
        assert paired["id"] in [match["id"] for match in waiting]


async def test_blocks_have_a_bound_and_go_with_an_erased_player(stack, stranger, ann, bob):
    others = [new_id() for _ in range(limits.MAX_BLOCKS - 1)]
    db = await asyncpg.connect(stack.database_url, server_settings={"search_path": "gateway"})
    try:
        insert = "INSERT INTO players (id, bot, created_ms) SELECT unnest($1::text[]), false, 0"
        await db.execute(insert, others)
        await db.execute("INSERT INTO blocks SELECT $1, unnest($2::text[]), 0", ann.id, others)
        await ann.call("PUT", f"me/blocks/{bob.id}")
        one_more = f"me/blocks/{(await stranger.register()).id}"
        assert await ann.refused("PUT", one_more) == (409, "too_many_blocks")
        await bob.call("DELETE", "me")
        await ann.call("PUT", one_more)
        await ann.call("DELETE", "me")
        assert not await db.fetchval("SELECT count(*) FROM blocks WHERE player_id = $1", ann.id)
    finally:
        await db.close()


async def test_the_setting_admits_only_past_rivals_and_clubmates(stranger, bob):
    party = await new_party(stranger, members=1)
    ann, clubmate, newcomer = party.owner, party.members[-1], await stranger.register()
    await inbox_of(ann, ("result", "finished", await raced(ann, bob)))
    assert (await ann.get("me"))["challenges_from"] == "anyone"
    me = await ann.call("PUT", "me/preferences", {"challenges_from": "known"})
    assert me["challenges_from"] == "known"
    assert await invite(newcomer, bob, ann) == NOT_ACCEPTING
    for known in (bob, clubmate):
        await known.challenge(invite=[ann.id])


async def test_each_player_invited_counts_toward_the_rate_limit(new_stack):
    stranger = Client(new_stack(env={"WORDRACE_RATE_LIMITS": "on"}).url)
    host, *guests = [await stranger.register() for _ in range(8)]
    for _ in range(limits.INVITATIONS.burst // 7):
        await host.challenge(invite=[each.id for each in guests])
    assert await invite(host, *guests) == (429, "rate_limited")
    await host.challenge(invite=[guests[0].id])
    await host.challenge()


async def test_a_player_is_found_by_a_name_as_people_type_it(stranger):
    stem = "Zo\u00eb Quist"
    longer = [await stranger.register(f"{stem} x{number}") for number in range(MAX_FOUND)]
    zoe = await stranger.register(stem)

    async def found(typed):
        return [
            each["id"] for each in (await stranger.get(f"players?name={quote(typed)}"))["players"]
        ]

    for typed in (stem, stem.upper(), f" @{stem}\u200b ", stem.replace("\u00eb", "e\u0308")):
        players = await found(typed)
        assert (players[0], len(players)) == (zoe.id, MAX_FOUND), typed
    await zoe.call("DELETE", "me")
    assert set(await found(stem)) == {each.id for each in longer}
    for typed in ("", "%", "_", "\u0000", "'; --"):
        assert await found(typed) == []


async def test_rivals_are_listed_latest_first_with_the_record(stranger, ann, bob):
    cat = await stranger.register()
    played = [await raced(*pair) for pair in ((ann, bob), (ann, bob), (cat, ann))]
    await inbox_of(ann, *(("result", "finished", each) for each in played))
    rivals = (await ann.get("me/rivals"))["rivals"]
    assert [(each["player"]["name"], *each["record"].values()) for each in rivals] == [
        (cat.name, 1, 0, 0),
        (bob.name, 0, 2, 0),
    ]


async def test_my_games_say_whose_turn_it_is_and_show_no_secret_score(ann, bob):
    spell = await ann.challenge(game="suit_spell", level=None, pace="anytime")
    turn = await ann.challenge(pace="anytime", invite=[bob.id])
    lobby = await ann.challenge(start="manual")
    await take_turn(ann, turn)
    for match_id in (spell, lobby):
        await bob.post(f"matches/{match_id}/join")

    async def listed():
        rows = {row["id"]: row for row in (await ann.get("me/games?state=open"))["matches"]}
        return (
            len(rows) == 3 and len(rows[lobby]["seats"]) == len(rows[spell]["seats"]) == 2 and rows
        )

    rows = await until(listed)
    assert [rows[each]["turn"] for each in (spell, turn, lobby)] == ["yours", "theirs", "start"]
    assert rows[turn]["seats"][0]["score_so_far"] == 0
    assert [each["name"] for each in rows[turn]["invited"]] == [bob.name]

    deal = (await bob.get(f"matches/{spell}"))["deal"]
    play = {"n": 0, "type": "play", "cards": best_plays(deal)[0].cards}
    score = (await bob.post(f"matches/{spell}/moves", play))["seats"][1]["score"]
    await bob.post(f"matches/{spell}/moves", {"n": 1, "type": "done"})
    assert (await listed())[spell]["seats"][1]["score_so_far"] is None
    (own,) = [row for row in (await bob.get("me/games"))["matches"] if row["id"] == spell]
    assert (own["turn"], own["seats"][1]["score_so_far"]) == ("theirs", score)


async def test_what_came_to_nothing_is_in_no_tidy_list_and_pages_pass_over_it(ann, bob):
    played = [await raced(ann, bob) for _ in range(2)]
    for _ in range(25):
        search = await ann.post("quick-match", {"game": "suit_spell"})
        await ann.post(f"matches/{search['id']}/withdraw")
    looked_at = await ann.post("matches", {"game": "suit_spell", "mode": "daily"})
    given_up = await ann.post("matches", {"game": "unsaid", "mode": "daily"})
    await ann.post(f"matches/{given_up['id']}/moves", {"n": 0, "type": "resign"})

    async def projected():
        rows = (await ann.get("me/matches"))["matches"]
        return len(rows) == 29 and [row["id"] for row in rows if not row["ended_at"]] == [
            looked_at["id"]
        ]

    await until(projected)
    for path in ("me/games", f"players/{ann.id}/matches"):
        pages = [await ann.get(f"{path}?limit=1")]
        while cursor := pages[-1]["next_cursor"]:
            pages.append(await ann.get(f"{path}?limit=1&cursor={cursor}"))
        assert [[row["id"] for row in page["matches"]] for page in pages] == [
            [],
            played[1:],
            played[:1],
        ]


async def test_sockets_follow_their_own_seats_as_others_leave(new_stack):
    stack = new_stack(leaderboards=0)
    host, leaver, mover, late = [await Client(stack.url).register() for _ in range(4)]
    match_id = await host.challenge(seats=3, start="manual", view="fair")
    path = f"matches/{match_id}"
    for guest in (leaver, mover):
        await guest.post(f"{path}/join")
    async with leaver.watch(match_id) as left, mover.watch(match_id) as moved:
        await leaver.post(f"{path}/leave")
        await late.post(f"{path}/join")
        await host.post(f"{path}/start")
        stack.skip_countdown()
        await moved.until(playing)
        for n in range(6):
            await late.post(f"{path}/moves", drop(n))
        await moved.drop()
        await moved.catch_up(mover)
        await left.catch_up(leaver)
        assert (moved.match["you"], left.match["you"]) == (1, None)
        assert not any(left.match["seats"][2]["columns"])


async def test_a_host_is_there_while_their_socket_is_open(new_stack):
    stack = new_stack(leaderboards=0)
    host, guest = [await Client(stack.url).register() for _ in range(2)]
    match_id = await host.challenge(start="manual")
    await guest.post(f"matches/{match_id}/join")
    async with guest.watch(match_id) as watcher:
        stack.advance(60)
        await watcher.until(lambda match: match["host_away"])
        async with host.watch(match_id):
            await watcher.until(lambda match: not match["host_away"])
            assert await guest.refused("POST", f"matches/{match_id}/start") == (403, "not_creator")


async def test_a_rematch_is_no_way_round_the_setting_or_the_rate_limit(new_stack):
    stranger = Client(new_stack(env={"WORDRACE_RATE_LIMITS": "on"}).url)
    ann, pest, *others = [await stranger.register() for _ in range(8)]
    lobby = await ann.challenge(seats=8, start="manual")
    for each in (pest, *others):
        await each.post(f"matches/{lobby}/join")
    await ann.post(f"matches/{lobby}/withdraw")
    await ann.call("PUT", "me/preferences", {"challenges_from": "known"})
    assert await pest.refused("POST", f"matches/{lobby}/rematch") == NOT_ACCEPTING
    await ann.call("PUT", "me/preferences", {"challenges_from": "anyone"})
    await pest.post(f"matches/{(await pest.post(f'matches/{lobby}/rematch'))['id']}/withdraw")
    assert await pest.refused("POST", f"matches/{lobby}/rematch") == (429, "rate_limited")
