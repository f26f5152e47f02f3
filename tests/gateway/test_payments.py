import hmac
import json
import re
import secrets
import time

import pytest

from tests.gateway.clients import Client
from tests.gateway.host import run_admin
from tests.support.stack import Stack
from wordrace.backup import player_rows
from wordrace_shared.runtime.settings import SettingsError, load_settings

SECRET = "whsec_for_tests"
LINK = "https://buy.example/pro"
LINK_ID = "plink_1ProForTests"


@pytest.fixture(scope="module")
def stack(shared_postgres):
    env = {"WORDRACE_STRIPE_PAYMENT_LINK": LINK, "WORDRACE_STRIPE_WEBHOOK_SECRET": SECRET}
    with Stack(postgres=shared_postgres, env=env) as running:
        running.add("gateway", {"WORDRACE_STRIPE_PAYMENT_LINK_ID": LINK_ID}).wait_ready()
        yield running


@pytest.fixture
def linked(stack, ann):
    """The same player, at the gateway whose host has named the link's id."""
    return ann.at(stack.urls[1])


@pytest.fixture(params=["by price", "by link"])
def buyer(request, ann, linked):
    return ann if request.param == "by price" else linked


@pytest.fixture
def logged(stack):
    """Gives what the gateways have logged about checkouts since the test began."""
    seen = [len(gateway.log) for gateway in stack.gateways]

    def lines():
        new = "".join(each.log[start:] for each, start in zip(stack.gateways, seen, strict=True))
        return [line for line in new.splitlines() if re.search("payment|checkout", line)]

    return lines


def checkout(player, kind="completed", **fields):
    session = {
        "id": f"cs_{secrets.token_hex(8)}",
        "client_reference_id": player.id,
        "payment_intent": f"pi_{player.id}",
        "payment_link": LINK_ID,
        "payment_status": "paid",
        "mode": "payment",
        "currency": "usd",
        "amount_subtotal": 399,
        "amount_total": 399,
    }
    return {"type": f"checkout.session.{kind}", "data": {"object": session | fields}}


def free_checkout(player, **fields):
    free = {"payment_status": "no_payment_required", "payment_intent": None, "amount_total": 0}
    return checkout(player, **free | fields)


def refund(player, *, whole=True):
    charge = {"payment_intent": f"pi_{player.id}", "refunded": whole}
    return {"type": "charge.refunded", "data": {"object": charge}}


async def deliver(player, event, *, secret=SECRET, age_s=0):
    """Returns the webhook's status, and whether the player is then Pro."""
    body, at_s = json.dumps(event), int(time.time()) - age_s
    signature = hmac.new(secret.encode(), f"{at_s}.{body}".encode(), "sha256").hexdigest()
    headers = {"stripe-signature": f"t={at_s},v1={signature}"}
    response = await Client(player.url).request(
        "POST", "stripe/webhook", None, headers, content=body
    )
    return response.status_code, (await player.get("me"))["pro"]


async def test_a_payment_grants_pro_once_and_a_whole_refund_takes_it_back(ann):
    assert (await ann.get("me"))["pro_url"] == f"{LINK}?client_reference_id={ann.id}"
    for _ in range(2):
        assert await deliver(ann, checkout(ann)) == (200, True)
    assert (await ann.get("me"))["pro_url"] is None
    assert await deliver(ann, refund(ann, whole=False)) == (200, True)
    assert await deliver(ann, refund(ann)) == (200, False)
    assert await deliver(ann, checkout(ann)) == (200, False)
    assert await deliver(ann, checkout(ann, payment_intent=f"pi_again{ann.id}")) == (200, True)


async def test_a_payment_is_in_the_export_and_one_for_nobody_is_logged(stack, ann):
    for _ in range(2):
        await deliver(ann, checkout(ann))
    assert [each["source"] for each in (await ann.get("me/export"))["pro_spells"]] == [
        f"pi_{ann.id}"
    ]
    await deliver(ann, checkout(ann, client_reference_id="nobodyatall", payment_intent="pi_lost"))
    warnings = [line for line in stack.gateways[0].log.splitlines() if "granted_nothing" in line]
    assert any("pi_lost" in line for line in warnings)
    assert not any(ann.id in line for line in warnings)


async def test_a_refund_that_comes_first_still_counts(ann):
    assert await deliver(ann, refund(ann)) == (200, False)
    assert await deliver(ann, checkout(ann)) == (200, False)


async def test_a_slow_payment_grants_pro_when_it_succeeds(ann):
    assert await deliver(ann, checkout(ann, payment_status="unpaid")) == (200, False)
    assert await deliver(ann, checkout(ann, "async_payment_succeeded")) == (200, True)


async def test_a_forged_old_or_unsigned_event_grants_nothing(stranger, ann):
    assert await deliver(ann, checkout(ann), secret="whsec_wrong") == (400, False)
    assert await deliver(ann, checkout(ann), age_s=3600) == (400, False)
    for header in ("", "t=x,v1=", "t=1,v1=\xe9", "t"):
        headers = {"stripe-signature": header.encode("latin-1")}
        refused = await stranger.refused("POST", "stripe/webhook", checkout(ann), headers=headers)
        assert refused == (400, "bad_signature")


async def test_other_sales_and_events_are_accepted_and_grant_nothing(ann):
    for event in (
        checkout(ann, amount_subtotal=100),
        checkout(ann, currency="jpy"),
        checkout(ann, client_reference_id=None),
        checkout(ann, client_reference_id="nosuchplayer"),
        checkout(ann, "expired"),
    ):
        assert await deliver(ann, event) == (200, False)


async def test_only_the_named_link_grants_pro_and_at_any_price(linked, logged):
    for link in ("plink_1Mugs", None):
        for reference in (linked.id, None):
            other = checkout(linked, payment_link=link, client_reference_id=reference)
            assert await deliver(linked, other) == (200, False)
    assert await deliver(linked, free_checkout(linked, payment_link="plink_1Mugs")) == (200, False)
    assert all("checkout_of_another_link" in line for line in logged())
    assert "plink_1Mugs" in logged()[0]
    in_euros = checkout(linked, currency="eur", amount_subtotal=250, amount_total=250)
    assert await deliver(linked, in_euros) == (200, True)
    assert await deliver(linked, refund(linked)) == (200, False)


async def test_a_price_that_stripe_converted_is_judged_in_dollars(ann):
    for cents, granted in ((None, False), (100, False), (399, True)):
        conversion = {"source_currency": "usd", "amount_subtotal": cents}
        event = checkout(ann, currency="eur", amount_subtotal=390, currency_conversion=conversion)
        assert await deliver(ann, event) == (200, granted)


async def test_a_sale_of_the_named_link_to_nobody_is_logged_for_a_refund(linked, logged):
    assert await deliver(linked, checkout(linked, client_reference_id=None)) == (200, False)
    (line,) = logged()
    assert "payment_granted_nothing" in line
    assert f"pi_{linked.id}" in line


async def test_without_a_named_link_sales_that_name_no_player_are_not_logged(ann, logged):
    for event in (
        checkout(ann, client_reference_id=None),
        checkout(ann, client_reference_id=None, amount_subtotal=100),
        checkout(ann, client_reference_id=None, mode="subscription", payment_intent=None),
        checkout(ann, client_reference_id="Order-17"),
        checkout(ann, client_reference_id="20260017", amount_subtotal=2500),
        free_checkout(ann, client_reference_id=None),
        refund(ann),
    ):
        assert await deliver(ann, event) == (200, False)
    assert logged() == []


async def test_a_subscription_a_trial_or_a_saved_card_grants_nothing(buyer, logged):
    no_price = {"currency": None, "amount_subtotal": None, "amount_total": None}
    for event in (
        checkout(buyer, mode="subscription", payment_intent=None),
        free_checkout(buyer, mode="subscription"),
        free_checkout(buyer, mode="setup", **no_price),
    ):
        assert await deliver(buyer, event) == (200, False)
    assert ["payment_granted_nothing" in line for line in logged()] == [True, False, False]
    assert all("not a one-time payment" in line for line in logged())


async def test_without_a_named_link_something_cheap_or_free_grants_nothing(ann):
    for cents in (0, 398):
        assert await deliver(ann, free_checkout(ann, amount_subtotal=cents)) == (200, False)


async def test_a_full_coupon_grants_pro_once_for_each_checkout(stack, buyer):
    event, rival = free_checkout(buyer), await buyer.register()
    for _ in range(2):
        assert await deliver(buyer, event) == (200, True)
    assert await deliver(rival, free_checkout(rival)) == (200, True)
    (spell,) = (await buyer.get("me/export"))["pro_spells"]
    assert spell["source"] == event["data"]["object"]["id"]

    no_payment = {"payment_intent": None, "refunded": True}
    for kind in ("charge.refunded", "charge.dispute.created"):
        assert await deliver(buyer, {"type": kind, "data": {"object": no_payment}}) == (200, True)
    await run_admin(stack, "pro", buyer.id, "--revoke")
    assert await deliver(buyer, event) == (200, False)


async def test_an_erased_player_is_untied_from_a_coupon_and_gets_no_more(stack, buyer, logged):
    event, witness = free_checkout(buyer), await buyer.register()
    await deliver(buyer, event)
    await buyer.call("DELETE", "me")
    for again in (event, free_checkout(buyer), checkout(buyer)):
        assert await deliver(witness, again) == (200, False)
    _granted, free, paid = logged()
    assert "free_checkout_granted_nothing" in free
    assert "payment_granted_nothing" in paid
    assert "its player is erased" in paid
    async with player_rows.connected(stack.database_url) as db:
        assert not await db.fetch("SELECT FROM pro_spells WHERE player_id = $1", buyer.id)


async def test_a_backup_keeps_a_grant_that_has_no_payment(stack, shared_postgres, ann):
    event, records = free_checkout(ann), []
    await deliver(ann, event)
    async with player_rows.connected(stack.database_url) as db:
        revision = await player_rows.revision(db)
        await player_rows.save(db, records.append)
    elsewhere = shared_postgres.create_database(f"test_{secrets.token_hex(6)}")
    async with player_rows.connected(elsewhere) as db, db.transaction():
        await player_rows.load(db, revision, records)
        kept = await db.fetch(
            "SELECT source, until_ms FROM pro_spells WHERE player_id = $1", ann.id
        )
    assert [tuple(row) for row in kept] == [(event["data"]["object"]["id"], None)]


@pytest.mark.parametrize("pasted", [LINK, "test_eVa3cd0Ab", "price_1Pro"])
def test_a_link_id_that_no_checkout_could_match_is_refused(pasted):
    with pytest.raises(SettingsError, match=r"WORDRACE_STRIPE_PAYMENT_LINK_ID.*plink_"):
        load_settings({"WORDRACE_STRIPE_PAYMENT_LINK_ID": pasted})
