import hmac
import json
import secrets
import time

import pytest

from tests.gateway.clients import Client
from tests.support.stack import Stack

SECRET = "whsec_for_tests"
LINK = "https://buy.example/pro"


@pytest.fixture(scope="module")
def stack(shared_postgres):
    env = {"WORDRACE_STRIPE_PAYMENT_LINK": LINK, "WORDRACE_STRIPE_WEBHOOK_SECRET": SECRET}
    with Stack(postgres=shared_postgres, env=env) as running:
        yield running


def checkout(player, kind="completed", **fields):
    session = {
        "id": f"cs_{secrets.token_hex(8)}",
        "client_reference_id": player.id,
        "payment_intent": f"pi_{player.id}",
        "payment_status": "paid",
        "currency": "usd",
        "amount_subtotal": 399,
    }
    return {"type": f"checkout.session.{kind}", "data": {"object": session | fields}}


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
