import asyncio
import datetime as dt
import sys
from contextlib import AsyncExitStack, aclosing

import pytest

from tests.client.manual import examples
from tests.gateway.clients import until
from wordrace.client import Client, NewRound, Refused
from wordrace_game.verify import verify

COUNTDOWN_S = 5
UNSAID = NewRound("unsaid", "easy", 600)


@pytest.fixture
def stack(new_stack):
    """These tests move its clock."""
    return new_stack()


async def lobby(host, *members, rounds=(UNSAID,), public=False):
    club = await host.create_club("Game night", public=public)
    for each in members:
        await each.join_club(club.code)
    return club, (await host.create_tournament(club.id, rounds)).id


async def drop_and_resign(client, match_id, drops):
    async with client.connect(match_id) as live:
        assert await live.can_move()
        for column in range(drops):
            await live.drop(column)
        await live.resign()


async def test_the_bot_in_the_manual_plays_every_round_through_a_restart(stack, bob, tmp_path):
    source = examples("bots.md")[1]
    (tmp_path / "bot.py").write_text(source)
    club, made = await lobby(bob, rounds=[UNSAID, NewRound("suit_spell")])
    await bob.join_tournament(made)
    bot = await asyncio.create_subprocess_exec(
        sys.executable, tmp_path / "bot.py", stack.url, club.code, stdout=asyncio.subprocess.PIPE
    )
    try:
        async with bob.follow(made) as live:
            await live.until(lambda tournament: len(tournament.standings) == 2)
            for number in (1, 2):
                match_id = (await bob.start_round(made, number)).match_id
                await live.until(lambda tournament: tournament.status == "playing")
                stack.advance(COUNTDOWN_S)
                async with bob.connect(match_id) as own:
                    await own.can_move()
                    await (own.resign() if number == 1 else own.done())
                await live.until(lambda tournament: tournament.status != "playing")
                for child in (*stack.games, *stack.gateways) if number == 1 else ():
                    child.kill()
                    child.start()
            result = await live.result()
        output, _ = await bot.communicate()
    finally:
        if bot.returncode is None:
            bot.kill()
    best = result.standings[0]
    assert (bot.returncode, best.player.name, best.points) == (0, "Leveller", 200)
    assert "1. Leveller: 200\n" in output.decode()


async def test_a_screen_follows_a_round_and_everything_can_be_read_afterwards(stack, ann, bob):
    club, made = await lobby(ann, bob)
    await asyncio.gather(ann.join_tournament(made), bob.join_tournament(made))
    async with Client(stack.url, screen_key=club.screen_key) as screen, screen.follow(made) as live:
        hers = (await ann.start_round(made, 1)).match_id
        stack.advance(COUNTDOWN_S)
        before = await live.until(lambda tournament: tournament.status == "playing")
        await bob.react(made, "fire")
        await drop_and_resign(ann, hers, 3)
        now = await live.until(lambda now: any(row.finished for row in now.standings))
        assert now.standings == (await screen.tournament(made)).standings
        assert sorted(row.letters_used for row in now.standings) == [0, 3]
        assert not any(row.letters_used for row in before.standings)
        await live.until(lambda _: live.reactions == {"fire": 1})
        async with screen.connect(hers) as watching:
            assert watching.match == await screen.match(hers)

        cut = await ann.cut_round(made, 1)
        assert cut.rounds[0].deadline < before.rounds[0].deadline
        stack.advance(15)
        result = [tournament async for tournament in live][-1]
        assert [row.points for row in result.standings] == [100, 0]
        assert (await screen.round_report(made, 1)).results[0].match_id == hers
        assert verify(await screen.tournament_record(made)).startswith("The record holds")

    async def past():
        return (await bob.past_tournaments(club.id, limit=1)).tournaments

    (listed,), winner = await until(past), result.standings[0].player
    assert (listed.id, listed.winners) == (made, [winner])
    assert winner.name.encode() in await ann.tournament_csv(made)
    assert (await ann.start_season(club.id)).entries == []
    assert (await bob.season(club.id, 1)).entries[0].player == winner
    assert winner.name.encode() in await ann.season_csv(club.id, 1)
    again = await ann.run_again(made)
    assert (again.status, again.rounds[0].clock_s) == ("waiting", 600)


async def test_a_bot_that_was_down_takes_up_its_round_or_joins_again(stack, ann, bob):
    async with AsyncExitStack() as held:
        cy = await held.enter_async_context(Client(stack.url))
        await cy.register()
        _, made = await lobby(ann, bob, cy, rounds=[UNSAID] * 3)
        for each in (ann, bob, cy):
            await each.join_tournament(made)
        live = await held.enter_async_context(ann.follow(made, spectator=True))
        await ann.start_round(made, 1)
        stack.advance(COUNTDOWN_S)
        for each in (ann, bob):
            async with aclosing(each.rounds(made)) as restarted:
                await drop_and_resign(each, await anext(restarted), 1)
        stack.advance(30)
        await live.until(lambda now: now.status == "between" and now.standings[-1].away)
        assert live.tournament.you is None

        returning = asyncio.create_task(
            anext(await held.enter_async_context(aclosing(cy.rounds(made))))
        )
        await live.until(lambda now: not now.standings[-1].away)
        await bob.leave_tournament(made)
        await ann.start_round(made, 2)
        assert await returning == (await cy.tournament(made)).match_id
        assert (await bob.tournament(made)).match_id is None


async def test_a_scheduled_tournament_is_listed_and_can_be_called_off(stack, ann, bob):
    club = await ann.create_club("Weekly", public=True)
    at = (stack.now() + dt.timedelta(days=1)).replace(microsecond=0)
    terms = {"break_s": 20, "repeat": "weekly", "time_zone": "Europe/Paris"}
    made = await ann.create_tournament(club.id, [UNSAID], starts_at=at, **terms)
    assert (made.starts_at, made.break_s, made.time_zone) == (at, 20, "Europe/Paris")
    assert (await bob.tournament_calendar(made.id)).startswith(b"BEGIN:VCALENDAR")

    async def listed():
        return [each.id for each in (await bob.public_tournaments(limit=5)).tournaments]

    assert await until(listed) == [made.id]
    with pytest.raises(Refused, match="not_member"):
        await anext(bob.rounds(made.id))
    assert (await ann.stop_repeat(made.id)).repeat is None
    await ann.end_tournament(made.id)
    assert [match_id async for match_id in ann.rounds(made.id)] == []
