"""A script's scores, from the hold to a moderator's word, and through a rebuild."""

import datetime as dt

from tests.gateway.clients import Client, until
from tests.gateway.evenings import new_party, reading
from tests.gateway.host import run_admin
from tests.gateway.moderating import BOARD, LIMITS_ON, act, daily, new_moderator, play_best, row_on
from tests.leaderboard.projections import caught_up, dump
from wordrace.check.command import check
from wordrace_leaderboard.rebuild.command import rebuild
from wordrace_shared.runtime.settings import load_settings

RATINGS = "ratings/suit_spell/standard"


async def held_ids(moderator, count):
    held = await reading(moderator, "admin/held", lambda seen: seen["total"] == count)
    return [each["player"]["id"] for each in held["scores"]]


async def rated_race(stack, script, person):
    for player in (script, person):
        path = f"matches/{(await player.post('quick-match', {'game': 'suit_spell'}))['id']}"
    stack.set_time(dt.datetime.fromisoformat((await script.get(path))["starts_at"]))
    await play_best(script, match := await reading(script, path, lambda seen: seen["deal"]), stack)
    stack.advance(30)
    await play_best(person, match)
    for player in (script, person):
        await player.post(f"{path}/moves", {"n": 1, "type": "done"})
    return path


async def test_held_scores_wait_for_a_moderator_and_a_rebuild_keeps_every_decision(new_stack):
    stack = new_stack(env=LIMITS_ON)
    stranger, settings = Client(stack.url), load_settings(stack.env)
    moderator = await new_moderator(stack, stranger)
    players = released, unranked, marked, banned, voided, waiting = [
        await stranger.register() for _ in range(6)
    ]
    dailies = {player.id: await daily(player, stack) for player in players}
    assert set(await held_ids(moderator, 6)) == set(dailies)
    assert (await stranger.get(BOARD))["entries"] == []
    statistics = (await stranger.get(f"players/{waiting.id}"))["statistics"][0]
    assert (statistics["best"], statistics["top_score"]) == (None, None)

    evidence = await moderator.get(f"admin/matches/{dailies[waiting.id]}")
    (seat,) = evidence["seats"]
    assert (seat["review"], seat["conduct"]["quick"], seat["conduct"]["best"]) == ("held", 1, 1)
    assert (
        evidence["replay_at"]
        and [bot["conduct"]["quick"] for bot in evidence["house_bots"]] == [0] * 3
    )
    assert "Lexa the Master" in await run_admin(stack, "evidence", dailies[waiting.id])
    assert dailies[waiting.id] in await run_admin(stack, "queue")

    await run_admin(stack, "release", dailies[released.id], released.name)
    await act(moderator, "unrank", match_id=dailies[unranked.id], player_id=unranked.id)
    await act(moderator, "release", match_id=dailies[marked.id], player_id=marked.id)
    await act(moderator, "mark_bot", player_id=marked.id)
    await act(moderator, "ban", player_id=banned.id)
    await act(moderator, "void", match_id=dailies[voided.id])
    party = await new_party(stranger, 0)
    await run_admin(stack, "close-club", party.club["code"])

    await until(lambda: caught_up(settings))
    tables, record = await dump(stack.database_url), await moderator.get("admin/actions")
    await rebuild(settings)
    assert await dump(stack.database_url) == tables
    (row,) = (await stranger.get(BOARD))["entries"]
    assert row["player"]["id"] == released.id and row["taken_ms"] == 0
    assert await held_ids(moderator, 1) == [waiting.id]
    assert await moderator.get("admin/actions") == record
    report = await check(settings, "")
    assert report.passed, report.text


async def test_a_held_race_moves_no_rating_until_it_is_released(new_stack):
    stack = new_stack(env=LIMITS_ON)
    stranger = Client(stack.url)
    moderator = await new_moderator(stack, stranger)
    script, person = [await stranger.register() for _ in range(2)]
    path = await rated_race(stack, script, person)
    assert await held_ids(moderator, 1) == [script.id]
    assert (await stranger.get(RATINGS))["entries"] == []
    seen = await person.get(path)
    assert (seen["rating_note"], seen["seats"][1]["rating_change"]) == ("review", None)

    await act(moderator, "release", match_id=seen["id"], player_id=script.id)
    assert (await row_on(RATINGS, person))["games"] == 1
    assert (await row_on("leaderboards/suit_spell/challenge/standard", script))["taken_ms"] < 1000
    await act(moderator, "mark_bot", player_id=script.id)
    await row_on(f"{RATINGS}?pool=bots", script)
    await row_on(RATINGS, script, wanted=False)
    await act(moderator, "unmark_bot", player_id=script.id)
    await row_on(RATINGS, script)
    report = await check(load_settings(stack.env), "")
    assert report.passed, report.text
