import asyncio

import pytest

from tests.gateway.clients import Client, until
from tests.gateway.evenings import new_party
from tests.gateway.host import run_admin
from tests.gateway.moderating import LIMITS_ON, act, new_moderator, undo
from wordrace_gateway import limits
from wordrace_shared.contracts.ids import new_id, round_id


@pytest.fixture
async def moderator(stack, stranger):
    return await new_moderator(stack, stranger)


async def open_reports(moderator, reporter):
    reports, cursor = [], ""
    while cursor is not None:
        page = await moderator.get(f"admin/reports?cursor={cursor}")
        reports, cursor = reports + page["reports"], page["next_cursor"]
    return [each for each in reports if each["reporter"]["id"] == reporter.id]


async def test_a_report_keeps_its_words_and_the_name_and_closes_with_an_action(ann, bob, moderator):
    match_id = await bob.endless()
    body = {"player_id": bob.id, "match_id": match_id, "reason": " <b>'%s\0\x1b[2J\n\u202erude 🤬"}
    made = [await ann.post("reports", body) for _ in range(2)]
    await bob.call("PATCH", "me", {"name": "Polite Name"})
    (report,) = await open_reports(moderator, ann)
    assert made == [{"id": report["id"]}] * 2
    assert (report["reason"], report["match_id"]) == ("<b>'%s [2J rude 🤬", match_id)
    assert report["name"] == bob.name != report["player"]["name"]

    for action in ("dismiss", "mark_bot"):
        done = await act(moderator, action, player_id=bob.id, report_id=report["id"])
        assert await open_reports(moderator, ann) == []
        again = {"action": "dismiss", "report_id": report["id"]}
        assert await moderator.refused("POST", "admin/actions", again) == (409, "changed_since")
        await undo(moderator, done)
        assert len(await open_reports(moderator, ann)) == 1


async def test_each_bad_report_is_refused_with_its_cause(stranger, ann, bob):
    bobs = {"player_id": bob.id, "reason": "Cheating"}
    assert await stranger.refused("POST", "reports", bobs) == (401, "unauthorized")
    for change, wanted in [
        ({"reason": " \n"}, (400, "bad_reason")),
        ({"reason": "x" * 501}, (400, "bad_request")),
        ({"player_id": None}, (400, "bad_report")),
        ({"club_id": new_id()}, (400, "bad_report")),
        ({"player_id": ann.id}, (400, "bad_report")),
        ({"player_id": "housemaster"}, (400, "bad_report")),
        ({"player_id": new_id()}, (404, "unknown_player")),
        ({"player_id": "\0"}, (404, "unknown_player")),
        ({"player_id": None, "club_id": "\0"}, (404, "unknown_club")),
        ({"match_id": "*"}, (404, "unknown_match")),
        ({"match_id": round_id(new_id())}, (404, "unknown_match")),
        ({"match_id": await ann.endless()}, (400, "bad_report")),
    ]:
        assert await ann.refused("POST", "reports", bobs | change) == wanted, change
    await ann.post("reports", bobs | {"reason": "x" * 500})


async def test_a_stranger_reports_a_private_club_by_its_code_alone(stranger, ann, moderator):
    party = await new_party(stranger, members=1)
    by_id, by_code = ({"club_id": party.club[key], "reason": "Name"} for key in ("id", "code"))
    assert await ann.refused("POST", "reports", by_id) == (404, "unknown_club")
    for reporter, body in ((ann, by_code), (party.members[0], by_id)):
        await reporter.post("reports", body)
        assert (await open_reports(moderator, reporter))[0]["club"]["id"] == party.club["id"]


async def test_a_flood_of_reports_is_bounded_and_a_ban_clears_it(
    stack, stranger, ann, bob, moderator
):
    await bob.post("reports", {"player_id": ann.id, "reason": "Spam"})
    for number in range(limits.MAX_OPEN_REPORTS):
        await ann.post("reports", {"player_id": bob.id, "reason": str(number)})
    more = {"player_id": bob.id, "reason": "more"}
    assert await ann.refused("POST", "reports", more) == (429, "too_many_reports")
    assert len(await open_reports(moderator, ann)) == limits.MAX_OPEN_REPORTS
    await run_admin(stack, "ban", ann.id)
    assert await open_reports(moderator, ann) == []

    async def is_told():
        return await ann.refused("POST", "reports", more) == (403, "banned")

    await until(is_told)


async def test_reports_have_a_rate_for_a_player_and_one_for_an_address(new_stack):
    stack = new_stack(env=LIMITS_ON | {"WORDRACE_LIMITS": "reports_at_address=13/1"})
    ann, bob = [await Client(stack.url).register() for _ in range(2)]

    async def taken(reporter, other):
        bodies = [{"player_id": other.id, "reason": str(n)} for n in range(12)]
        replies = await asyncio.gather(*(reporter.request("POST", "reports", b) for b in bodies))
        return [reply.status_code for reply in replies].count(201)

    assert [await taken(ann, bob), await taken(bob, ann)] == [10, 3]


async def test_an_export_has_a_player_s_own_reports_and_an_erasure_leaves_no_word(
    ann, bob, moderator
):
    await ann.post("reports", {"player_id": bob.id, "reason": "Ann's words"})
    await bob.post("reports", {"player_id": ann.id, "reason": "Bob's words"})
    chosen = "Chosen Name"
    await act(moderator, "rename", player_id=bob.id, name=chosen, reason="A private note")
    await act(moderator, "ban", player_id=bob.id, reason="Told to Bob")
    export = await bob.get("me/export")
    assert [each["reason"] for each in export["reports_made"]] == ["Bob's words"]
    assert [each["reason"] for each in export["moderation"]] == ["", "Told to Bob"]

    await bob.call("DELETE", "me")
    assert await open_reports(moderator, ann) == []
    record = await moderator.request("GET", f"admin/actions?player_id={bob.id}")
    assert [each["can_undo"] for each in record.json()["actions"]] == [False, False]
    assert not [each for each in (bob.name, chosen, "Told", "note") if each in record.text]
