"""Reports, and the moderators' page."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import START
from tests.browser.looks import inspect
from tests.browser.moderating import act, appoint, case_of, endless_score, send_report, tap
from tests.browser.night import REFUSALS, UNSAID, Night, choose
from tests.browser.play import await_letter, await_toast, follow, heading, press, skip_countdown

HOSTILE = "<img src=x onerror=alert(1)><b>bold</b>"


def test_a_report_on_a_leaderboard_leads_to_a_changed_leaderboard(stack, visit, person):
    suspect, moderator = person(stack), appoint(stack, person(stack))
    match_id = suspect.create(mode="endless", level="impossible")
    suspect.drop(match_id, 12)
    suspect.move(match_id, "resign")
    board = visit(f"{stack.url}/leaderboards?game=unsaid&mode=endless&level=impossible")
    row = board.locator(".standings tbody tr", has_text=suspect.name)
    expect(row.locator(".taken")).to_have_text(re.compile(r"in <?\d"))
    row.get_by_role("button", name="Report").click()
    send_report(board, "Cheating", "Nobody is\nthat quick.")
    expect(board.get_by_role("link", name="Moderation")).to_have_count(0)

    desk = visit(f"{stack.url}/rules", moderator)
    desk.get_by_role("link", name="Moderation").click()
    case = case_of(desk, suspect.name)
    expect(case.locator("blockquote")).to_have_text("Cheating: Nobody is that quick.")
    expect(case.locator(".evidence tbody tr")).to_have_count(4)
    expect(case.get_by_role("link", name="Replay")).to_have_attribute(
        "href", f"/m/{match_id}/replay"
    )
    inspect(desk, "admin-reports")
    table, panel = (each.bounding_box() for each in (case.locator(".evidence"), case))
    assert table["x"] + table["width"] < panel["x"] + panel["width"]
    tap(case, "Unrank")
    expect(row).to_have_count(0)
    assert match_id not in [each["match_id"] for each in moderator.get("/admin/reports")["reports"]]

    desk.get_by_role("link", name="Record").click()
    line = desk.locator(".action-record li").first
    expect(line).to_contain_text(moderator.name)
    tap(line, "Undo")
    expect(row).to_have_count(1)
    expect(desk.locator(".action-record")).to_contain_text("Undone by")


def test_anyone_else_is_told_only_that_the_page_is_for_moderators(stack, visit, person):
    for player in (None, person(stack)):
        asked = []
        page = visit(f"{stack.url}/rules", player, tolerate=["status of 403"])
        page.on("request", lambda request, asked=asked: asked.append(request.url))
        assert page.goto(f"{stack.url}/admin?show=status").status == 403
        heading(page, "For moderators")
        expect(page.locator("a[href*=admin]:visible")).to_have_count(0)
        assert [url for url in asked if "/api/v1/admin" in url] == []
    inspect(page, "admin-refused")


@pytest.mark.long
def test_a_player_can_be_reported_wherever_they_are_seen(new_stack, visit, person):
    stack = new_stack(now=START)
    reporter, rival, other = (person(stack, name) for name in ("Ada", "Grace", "Edsger"))
    moderator = appoint(stack, person(stack))
    expected = []

    def report(match_id=None):
        send_report(page, "Something else", f"Number {len(expected)}")
        expected.append((f"Something else: Number {len(expected)}", rival.id, match_id))

    page = visit(f"{stack.url}/p/{rival.id}", reporter)
    press(page, "Report")
    page.get_by_role("radio", name="Something else").check()
    press(page, "Send the report")
    expect(page.locator("textarea:invalid")).to_be_visible()
    inspect(page, "report")
    report()
    inspect(page, "report-profile")
    for unreportable in (reporter.id, "housemaster"):
        follow(page, f"/p/{unreportable}")
        expect(page.locator(".report")).to_have_count(0)

    match_id = rival.create(invite=[reporter.id])
    follow(page, "/inbox")
    press(page, "Report")
    report(match_id)
    inspect(page, "report-inbox")
    follow(page, f"/m/{match_id}")
    press(page, "Report")
    report(match_id)
    inspect(page, "report-invitation")
    press(page, "Join the race")
    skip_countdown(stack, page, match_id)
    await_letter(page)
    press(page, "Menu")
    press(page, "Report a player")
    page.get_by_role("dialog", name="Menu").evaluate("(menu) => menu.close()")
    report(match_id)
    for each in (rival, reporter):
        each.drop(match_id, 8)
    for each in (rival, reporter):
        each.move(match_id, "resign")
    heading(page, "You win")
    press(page, "Report a player")
    report(match_id)
    inspect(page, "report-result")
    follow(page, f"/m/{match_id}/replay")
    press(page, "Report a player")
    report(match_id)

    night = Night(stack, other)
    night.open(UNSAID)
    night.admit(reporter, rival)
    follow(page, f"/c/{night.club['code']}?tab=members")
    page.locator(".people li", has_text="Grace").get_by_role("button", name="Report").click()
    report()
    inspect(page, "report-members")
    other.post(f"/tournaments/{night.id}/join")
    night.start(1)
    for each in (other, rival, reporter):
        night.play(each, 6)
    night.await_status("finished")
    follow(page, f"/t/{night.id}")
    choose(page, "Total")
    page.locator(".panel", has_text="Standings").get_by_role("button", name="Report").click()
    page.get_by_label("Who?").select_option(label="Grace")
    inspect(page, "report-which")
    report()

    reports = moderator.get("/admin/reports")["reports"]
    assert {each["reporter"]["id"] for each in reports} == {reporter.id}
    assert [(r["reason"], r["player"]["id"], r["match_id"]) for r in reports] == expected


@pytest.mark.long
def test_a_club_is_reported_from_its_door_and_closed_under_its_members(stack, visit, person):
    host, moderator = person(stack), appoint(stack, person(stack))
    night = Night(stack, host, name="Rude club")
    member = visit(night.url, host, tolerate=REFUSALS)
    screen = visit(f"{night.url}/screen", host, tolerate=REFUSALS)
    heading(member, "Rude club")
    stranger = visit(night.url, tolerate=REFUSALS)
    press(stranger, "Report this club")
    send_report(stranger, "Offensive name")
    inspect(stranger, "report-door")

    desk = visit(f"{stack.url}/admin", moderator)
    case = case_of(desk, "Rude club")
    tap(case, "Close the club")
    tap(desk.get_by_role("dialog"), "Close the club")
    heading(member, "This club is closed")
    heading(screen, "Club closed")
    inspect(member, "club-closed")
    member.reload()
    heading(member, "This club is closed")
    stranger.reload()
    heading(stranger, "That code didn't work")

    case.get_by_role("link", name="Rude club").click()
    expect(desk.locator("h2 .tag")).to_have_text("Closed")
    expect(desk.locator(".panel", has_text="Members").last).to_be_visible()
    inspect(desk, "admin-club")
    tap(desk, "Reopen the club")
    expect(desk.locator("h2 .tag")).to_have_count(0)
    member.reload()
    heading(member, "Rude club")


@pytest.mark.long
def test_a_moderator_finds_a_player_renames_them_and_voids_their_game(new_stack, visit, person):
    stack = new_stack(now=START)
    player, moderator = person(stack, "Rudolph"), appoint(stack, person(stack, "Ada"))
    match_id = endless_score(player, 12)
    desk = visit(f"{stack.url}/admin", moderator, tolerate=REFUSALS)
    expect(desk.locator("main")).to_contain_text("Nothing is waiting")
    desk.get_by_role("link", name="Search").click()
    desk.get_by_label("Name, id").fill("dol")
    tap(desk, "Search")
    expect(desk.get_by_role("link", name="Rudolph")).to_be_visible()
    inspect(desk, "admin-search")
    desk.get_by_role("link", name="Rudolph").click()
    tap(desk, "Rename")
    box = desk.get_by_role("dialog")
    box.get_by_label("New name").fill(" ")
    tap(box, "Rename")
    expect(box.locator(".error")).not_to_be_empty()
    box.get_by_label("New name").fill("Polite")
    expect(box.locator(".error")).to_be_empty()
    inspect(desk, "admin-rename")
    tap(box, "Rename")
    expect(desk.locator("h2 .tag")).to_have_text("Name locked")
    own = visit(f"{stack.url}/me", player)
    expect(own.locator("main")).to_contain_text("A moderator has named you Polite")
    expect(own.get_by_label("Your name")).to_have_count(0)
    inspect(own, "name-locked")

    tap(desk, "Mark as a bot")
    tap(box, "Mark as a bot")
    expect(desk.locator("h2 .tag")).to_have_text(["Marked as a bot", "Name locked"])
    desk.reload()
    expect(desk.locator(".action-record li")).to_have_count(2)
    inspect(desk, "admin-player")
    tap(desk, "Unmark as a bot")
    expect(desk.locator("h2 .tag")).to_have_text(["Name locked"])
    tap(desk, "Unlock the name")
    expect(desk.locator("h2 .tag")).to_have_count(0)
    desk.go_back()
    expect(desk.get_by_label("Name, id")).to_have_value("dol")

    desk.get_by_label("Name, id").fill(f"{stack.url}/m/{match_id}/replay")
    tap(desk, "Search")
    desk.get_by_role("link", name="Endless").click()
    expect(desk.locator(".evidence")).to_be_visible()
    inspect(desk, "admin-match")
    tap(desk, "Void the match")
    expect(box).to_contain_text("can't be undone")
    assert player.match(match_id)["status"] == "finished"
    tap(box, "Void it for good")
    expect(desk.locator("main")).to_contain_text("Voided")
    expect(desk.get_by_role("button", name="Undo")).to_have_count(0)
    assert player.match(match_id)["cancel_reason"] == "voided"

    follow(desk, f"/admin?player={moderator.id}")
    expect(desk.locator("h2 .tag")).to_have_text("Moderator")
    expect(desk.get_by_role("button", name="Ban")).to_have_count(0)
    desk.get_by_role("link", name="Status").click()
    expect(desk.locator("tr", has_text="PostgreSQL")).to_contain_text("Up")
    expect(desk.locator(".day-bars span")).to_have_count(30)
    choose(desk, "Matches")
    expect(desk.locator("main")).to_contain_text("1 today")
    inspect(desk, "admin-status")
    desk.get_by_text("The numbers").click()
    expect(desk.locator("details tbody tr")).to_have_count(30)


@pytest.mark.long
def test_hostile_words_in_a_reason_or_a_name_stay_words(new_stack, visit, person):
    stack = new_stack(now=START)
    player, reporter = person(stack), person(stack)
    moderator = appoint(stack, person(stack))
    club = reporter.post("/clubs", {"name": "<b>x</b> & co"})
    unbroken = "W" * 400
    player.post("/reports", {"club_id": club["code"], "reason": unbroken})
    reporter.post("/reports", {"player_id": player.id, "reason": HOSTILE})
    desk = visit(f"{stack.url}/admin", moderator)
    expect(desk.locator("blockquote")).to_have_text([unbroken, HOSTILE])
    expect(desk.locator("h3").first).to_have_text(club["name"])
    inspect(desk, "admin-hostile")
    case = case_of(desk, HOSTILE)
    tap(case, "Dismiss")
    expect(desk.locator(".admin > h2")).to_have_text("1 open report")
    tap(case, "Undo")
    expect(desk.locator(".admin > h2")).to_have_text("2 open reports")
    assert moderator.get("/admin/reports")["total"] == 2
    tap(case, "Ban")
    desk.get_by_label("The reason").fill(HOSTILE)
    tap(desk.get_by_role("dialog"), "Ban")
    expect(desk.locator(".admin > h2")).to_have_text("1 open report")
    act(moderator, "close_club", club_id=club["id"], reason=unbroken)
    desk.get_by_role("link", name="Record").click()
    expect(desk.locator(".action-record")).to_contain_text(HOSTILE)
    inspect(desk, "admin-record")
    banned = visit(stack.url, player)
    expect(banned.locator("#ban")).to_contain_text(HOSTILE)
    for page in (desk, banned):
        expect(page.locator("img[src=x], b:text-is('bold'), b:text-is('x')")).to_have_count(0)


@pytest.mark.long
def test_a_page_that_is_out_of_date_overrules_nobody(new_stack, visit, person):
    stack = new_stack(now=START)
    player, reporter = person(stack, "W" * 32), person(stack)
    moderator, other = (appoint(stack, person(stack, name)) for name in ("Ada", "Grace"))
    match_id = endless_score(player, 12)
    about = {"player_id": player.id, "match_id": match_id}
    first, _ = (reporter.post("/reports", {**about, "reason": text}) for text in ("One", "Two"))
    desk = visit(f"{stack.url}/admin", moderator, tolerate=REFUSALS)
    cases = desk.locator("li.panel")
    expect(cases).to_have_count(2)

    act(other, "dismiss", report_id=first["id"])
    tap(cases.first, "Dismiss")
    await_toast(desk, "dealt with already")
    expect(desk.locator("blockquote")).to_have_text(["Two"])

    expect(cases.get_by_role("button", name="Unrank")).to_be_visible()
    act(other, "release", **about)
    tap(cases, "Unrank")
    await_toast(desk, "acted first: Released")
    expect(cases.locator(".featured .tag")).to_have_text("Released")
    inspect(desk, "admin-overtaken")

    tap(cases, "Ban")
    desk.get_by_label("The reason").fill("Ada's reason")
    ban = act(other, "ban", player_id=player.id, reason="Grace's reason")
    tap(desk.get_by_role("dialog"), "Ban")
    await_toast(desk, "acted first: Banned")
    expect(desk.get_by_role("dialog")).to_have_count(0)
    expect(cases.locator("h3 .tag")).to_have_text("Banned")
    assert moderator.get("/admin/actions")["actions"][0] == ban

    # Now that the page shows the other's decision, it can be overruled.
    tap(cases, "Unrank")
    expect(cases.get_by_role("status")).to_contain_text("Unranked")
    other.post(f"/admin/actions/{moderator.get('/admin/actions')['actions'][0]['id']}/undo")
    tap(cases, "Undo")
    await_toast(desk, "undone already")
    expect(cases.get_by_role("button", name="Unrank")).to_be_visible()
    expect(desk.locator(".admin > h2")).to_have_text("1 open report")
