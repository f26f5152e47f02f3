"""Moderators, and what they need set up."""

from playwright.sync_api import expect

from tests.browser.play import await_toast
from tests.gateway.host import run_admin
from wordrace.local.blocking import blocking


def appoint(stack, player):
    blocking(run_admin(stack, "moderator", player.id))
    return player


def act(moderator, action, **about):
    return moderator.post("/admin/actions", {"action": action, **about})


def endless_score(player, drops):
    """A finished game that is on the Endless board."""
    match_id = player.create(mode="endless")
    player.drop(match_id, drops)
    player.move(match_id, "resign")
    player.await_listed(match_id, "over")
    return match_id


def send_report(page, reason, words=""):
    """Fills in the dialog that is open."""
    box = page.get_by_role("dialog")
    box.get_by_role("radio", name=reason).check()
    box.get_by_label("What did you see?").fill(words)
    page.evaluate("shownToasts.length = 0")
    box.get_by_role("button", name="Send the report").click()
    await_toast(page, "The moderators have your report")
    expect(box).to_have_count(0)


def case_of(page, text):
    return page.locator("li.panel", has_text=text)


def tap(within, name):
    within.get_by_role("button", name=name, exact=True).click()
